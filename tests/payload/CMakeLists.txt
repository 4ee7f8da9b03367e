pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(payload_fixture STATIC fixture.c)
target_include_directories(payload_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(payload_fixture PUBLIC seam_payload PkgConfig::CMOCKA)

seam_test(payload/formats payload_fixture)
seam_test(payload/bitcoin payload_fixture seam_os)
seam_test(payload/text payload_fixture PkgConfig::JANSSON)
