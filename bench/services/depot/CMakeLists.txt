find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPOT_JANSSON REQUIRED IMPORTED_TARGET jansson)
official_schemas(depot_schemas depot.capnp)

add_executable(depot-server server.cpp depot.cpp planted.cpp)
target_link_libraries(depot-server PRIVATE depot_schemas ipc_listen PkgConfig::DEPOT_JANSSON)
seam_instrument(depot-server)

peer_targets(depot SOURCES bytes.cpp depot.cpp planted.cpp
  LIBRARIES depot_schemas PkgConfig::DEPOT_JANSSON)
