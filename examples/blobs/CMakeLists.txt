find_package(PkgConfig REQUIRED)
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET GLOBAL yajl)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle)

# The two ingress functions and what they need. An interface library, so that each program compiles
# them with its own flags.
add_library(blobs_ingress INTERFACE)
target_sources(blobs_ingress INTERFACE ranges.c token.c json.c strict.c base.c bugs.c)
target_include_directories(blobs_ingress INTERFACE .)
target_compile_options(blobs_ingress INTERFACE -O1 -g -UNDEBUG -Wall -Wextra -Wconversion)
target_link_libraries(blobs_ingress INTERFACE PkgConfig::YAJL)

# The gate reads the same document as Seam does.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openrpc.json)
file(READ openrpc.json document HEX)
string(REGEX REPLACE "(..)" "0x\\1," document ${document})
file(CONFIGURE OUTPUT openrpc.inc CONTENT "${document}\n")

add_executable(blobs-server server.c framing.c service.c gate.c methods.c store.c)
target_compile_definitions(blobs-server PRIVATE _DEFAULT_SOURCE)
target_include_directories(blobs-server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blobs-server PRIVATE blobs_ingress PkgConfig::NETTLE seam_receipt_header)
seam_instrument(blobs-server)

add_subdirectory(fuzz)
