pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

seam_test(json/read seam_json PkgConfig::JANSSON)
seam_test(json/equal seam_json)
