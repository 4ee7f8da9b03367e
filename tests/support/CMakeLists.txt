add_library(test_support STATIC texts.c shop.c)
target_include_directories(test_support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_support PRIVATE SHOP="${CMAKE_CURRENT_SOURCE_DIR}/shop.capnp")
target_link_libraries(test_support PUBLIC seam_capnp seam_exec PkgConfig::CMOCKA)
