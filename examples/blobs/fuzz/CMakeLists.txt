include(../../fuzz.cmake)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ops_ingress.json)
file(READ ops_ingress.json document HEX)
string(REGEX REPLACE "(..)" "0x\\1," document ${document})
file(CONFIGURE OUTPUT openrpc.inc CONTENT "${document}\n")

# The service's own envelope, around other methods.
add_library(ops_ingress_service INTERFACE)
target_sources(ops_ingress_service INTERFACE probes.c ../service.c ../gate.c ../store.c)
target_compile_definitions(ops_ingress_service INTERFACE _DEFAULT_SOURCE
  CONFIG="${CMAKE_CURRENT_SOURCE_DIR}/ops_ingress.lua")
target_include_directories(ops_ingress_service INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ops_ingress_service INTERFACE blobs_ingress PkgConfig::NETTLE)

add_executable(ops_ingress harness.c)
add_executable(ops_ingress-afl harness.c)
target_link_libraries(ops_ingress PRIVATE ops_ingress_service seam::seam)
target_link_libraries(ops_ingress-afl PRIVATE ops_ingress_service seam::seam)
for_engine(libfuzzer ops_ingress)
for_engine(afl ops_ingress-afl)

# The same methods in a process, for `seam run`, `seam replay` and `seam shrink`.
add_executable(ops_ingress-server ../server.c ../framing.c)
target_link_libraries(ops_ingress-server PRIVATE ops_ingress_service)
seam_instrument(ops_ingress-server)

add_executable(ops_ingress-gate harness.c)
target_include_directories(ops_ingress-gate PRIVATE ..)
target_compile_definitions(ops_ingress-gate PRIVATE
  $<TARGET_PROPERTY:ops_ingress_service,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(ops_ingress-gate PRIVATE PkgConfig::YAJL PkgConfig::NETTLE)
for_gate(ops_ingress-gate ops_ingress-server server)
add_test(NAME gate/ops_ingress COMMAND ops_ingress-gate --min 53 ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
