find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# An interface library, so that each program compiles the service with its own instrumentation.
add_library(tracker_service INTERFACE)
target_sources(tracker_service INTERFACE service.c methods.c params.c store.c bugs.c)
target_compile_definitions(tracker_service INTERFACE _DEFAULT_SOURCE)
target_compile_options(tracker_service INTERFACE -O1 -g -Wall -Wextra -Wconversion)
target_link_libraries(tracker_service INTERFACE PkgConfig::JANSSON)

add_executable(tracker-server server.c)
target_link_libraries(tracker-server PRIVATE tracker_service)
seam_instrument(tracker-server)

if(COMMAND peer_targets)
  peer_targets(tracker SOURCES bytes.c LIBRARIES tracker_service)
endif()
