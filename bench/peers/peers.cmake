# How a service's byte-level harness is built for the fuzzers that Seam is compared with.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/../../examples/fuzz.cmake)

# peer_targets(NAME SOURCES FILE... [LIBRARIES LIBRARY...]) makes NAME-libfuzzer, NAME-afl and
# NAME-cmplog in the build's bench/peers. They are built on request, or by the target `peers`.
# SOURCES hold the harness, bytes.c or bytes.cpp, and whatever else is to be instrumented.
function(peer_targets name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;LIBRARIES")
  foreach(program ${name}-libfuzzer ${name}-afl ${name}-cmplog)
    add_executable(${program} ${given_SOURCES})
    target_link_libraries(${program} PRIVATE ${given_LIBRARIES})
    target_compile_options(${program} PRIVATE -UNDEBUG)
    set_target_properties(${program} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/peers)
    add_dependencies(peers ${program})
  endforeach()
  for_engine(libfuzzer ${name}-libfuzzer)
  for_engine(afl ${name}-afl)
  for_engine(afl ${name}-cmplog)
  foreach(stage C_COMPILER C_LINKER CXX_COMPILER CXX_LINKER)
    get_target_property(launcher ${name}-cmplog ${stage}_LAUNCHER)
    set_property(TARGET ${name}-cmplog PROPERTY ${stage}_LAUNCHER env AFL_LLVM_CMPLOG=1 ${launcher})
  endforeach()

  # Never built: it tells clang-tidy how the harness is compiled. Linking the libraries would bring
  # in their sources too.
  list(FILTER given_SOURCES INCLUDE REGEX "(^|/)bytes\\.(c|cpp)$")
  add_library(${name}_bytes_lint OBJECT EXCLUDE_FROM_ALL ${given_SOURCES})
  target_include_directories(${name}_bytes_lint SYSTEM PRIVATE
    $<TARGET_PROPERTY:${name}-libfuzzer,INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name}_bytes_lint PRIVATE
    $<TARGET_PROPERTY:${name}-libfuzzer,COMPILE_DEFINITIONS>)
  target_compile_features(${name}_bytes_lint PRIVATE cxx_std_17)
endfunction()

add_custom_target(peers)
