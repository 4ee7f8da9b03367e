# How the examples' fuzz targets are built. An engine's build is made only when it is asked for.
include_guard(GLOBAL)

# for_engine(libfuzzer|afl TARGET) builds a program or an object library for that engine.
function(for_engine engine target)
  set(flags -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all)
  target_compile_options(${target} PRIVATE ${flags} -fno-omit-frame-pointer)
  target_link_options(${target} PRIVATE ${flags})
  # Otherwise clang-tidy would check the same sources again.
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  if(engine STREQUAL afl)
    set(launcher ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/use-afl.sh)
    set_target_properties(${target} PROPERTIES
      C_COMPILER_LAUNCHER ${launcher} C_LINKER_LAUNCHER ${launcher}
      CXX_COMPILER_LAUNCHER ${launcher} CXX_LINKER_LAUNCHER ${launcher})
  endif()
endfunction()

# for_gate(TARGET PROGRAM MAIN) links the objects of PROGRAM, less those of the files that match
# MAIN, so that the gate compiles nothing twice.
function(for_gate target program main)
  target_link_libraries(${target} PRIVATE seam::gate)
  target_sources(${target} PRIVATE "$<FILTER:$<TARGET_OBJECTS:${program}>,EXCLUDE,/${main}[^/]*$>")
  target_link_options(${target} PRIVATE -fsanitize=address,undefined)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # No sanitizer stands in for the hook that gcc's coverage calls.
    target_link_options(${target} PRIVATE ${CMAKE_BINARY_DIR}/seam-runtime.o)
  endif()
  add_dependencies(${target} ${program})
endfunction()
