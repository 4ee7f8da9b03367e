find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(SEAM_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
    "Public conformance files; tests that need them skip where they are absent")

# seam_test(model/parse LIBRARY...) builds test_parse.c, in the calling folder, as test_model_parse.
function(seam_test name)
  get_filename_component(file ${name} NAME)
  string(REPLACE / _ program test_${name})
  add_executable(${program} test_${file}.c)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${program} PRIVATE
    SEAM_DATA="${SEAM_DATA}"
    TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    TEST_BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${program} PRIVATE ${ARGN} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
