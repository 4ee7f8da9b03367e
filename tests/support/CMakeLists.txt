# Without cmocka, so that the libFuzzer harnesses can use it too.
add_library(test_bare STATIC bare.c)
target_include_directories(test_bare PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_bare PUBLIC seam_exec)

add_library(test_breeder STATIC breeder.c)
target_include_directories(test_breeder PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_breeder PUBLIC seam_search)

add_library(test_support STATIC texts.c shop.c)
target_include_directories(test_support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_support PRIVATE SHOP="${CMAKE_CURRENT_SOURCE_DIR}/shop.capnp")
target_link_libraries(test_support PUBLIC test_bare seam_capnp seam_exec PkgConfig::CMOCKA)
