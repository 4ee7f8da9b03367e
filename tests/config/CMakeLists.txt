add_library(config_fixture STATIC fixture.c)
target_include_directories(config_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(config_fixture PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(config_fixture PUBLIC seam_config PkgConfig::CMOCKA)

foreach(name keys contracts formats)
  seam_test(config/${name} config_fixture)
endforeach()

