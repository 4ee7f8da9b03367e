add_library(capnp_fixture STATIC fixture.c)
target_include_directories(capnp_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(capnp_fixture PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(capnp_fixture PUBLIC seam_capnp PkgConfig::CMOCKA)

add_library(capnp_endpoint STATIC endpoint.c)
target_include_directories(capnp_endpoint PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(capnp_endpoint PUBLIC capnp_fixture)

foreach(name wire schema codec convert)
  seam_test(capnp/${name} capnp_fixture)
endforeach()
foreach(name questions answers drivers multiprocess official)
  seam_test(capnp/${name} capnp_endpoint)
endforeach()

add_executable(calc-client calc_client.cpp)
target_link_libraries(calc-client PRIVATE calc_schemas)
target_compile_definitions(test_capnp_official PRIVATE
  CALC_SERVER="$<TARGET_FILE:calc-server>" CALC_CLIENT="$<TARGET_FILE:calc-client>")
add_dependencies(test_capnp_official calc-server calc-client)
