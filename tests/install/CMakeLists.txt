find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The tests build this with the installed Seam's flags. Here it is only compiled, for the linters.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_library(greeter OBJECT greeter.c)
target_compile_definitions(greeter PRIVATE _GNU_SOURCE)
target_link_libraries(greeter PRIVATE PkgConfig::JANSSON)

foreach(name manuals packages)
  add_test(NAME install/${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py -v)
  set_tests_properties(install/${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "SEAM_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
