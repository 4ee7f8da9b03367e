cmake_minimum_required(VERSION 3.20)
project(seam VERSION 0.1.0 LANGUAGES C)

include(GNUInstallDirs)
option(SEAM_TESTS "Build the examples, tests and benchmarks" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Asserts stay on: a broken invariant of Seam's must never pass for a fault of the target's.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

# The folders that install something.
set(SEAM_PARTS include runtime src bindings packaging)
foreach(part ${SEAM_PARTS})
  add_subdirectory(${part})
endforeach()

if(SEAM_TESTS)
  enable_language(CXX)
  enable_testing()
  # A target's refusals quote __FILE__, whose length would steer a seeded search in each checkout differently.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}=. -fmacro-prefix-map=${PROJECT_BINARY_DIR}=build)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
