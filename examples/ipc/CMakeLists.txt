find_package(PkgConfig REQUIRED)
pkg_check_modules(CAPNP_RPC REQUIRED IMPORTED_TARGET GLOBAL capnp-rpc)
find_program(CAPNP capnp REQUIRED)
find_program(CAPNPC_CXX capnpc-c++ REQUIRED)

# What every program on the official library is built with. -O1 keeps `make demo` quick, and
# asserts stay on because some planted bugs end in one.
add_library(official_settings INTERFACE)
target_link_libraries(official_settings INTERFACE PkgConfig::CAPNP_RPC)
target_compile_features(official_settings INTERFACE cxx_std_17)
target_compile_options(official_settings INTERFACE -O1 -g -UNDEBUG -Wall -Wextra)

# official_schemas(LIBRARY FILE.capnp...) makes a library of the code that capnp generates.
function(official_schemas library)
  list(TRANSFORM ARGN APPEND .c++ OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND .h OUTPUT_VARIABLE headers)
  add_custom_command(OUTPUT ${sources} ${headers}
    COMMAND ${CAPNP} compile -o${CAPNPC_CXX}:${CMAKE_CURRENT_BINARY_DIR} ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${ARGN}
    VERBATIM)
  add_library(${library} STATIC ${sources})
  target_include_directories(${library} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${library} PUBLIC official_settings)
endfunction()

official_schemas(ipc_schemas ipc.capnp wallet.capnp node.capnp mp/proxy.capnp)

add_library(ipc_listen STATIC listen.cpp)
target_include_directories(ipc_listen PUBLIC .)
target_link_libraries(ipc_listen PUBLIC official_settings)

# Interface libraries, so that each build of a program compiles these with its own flags. Neither
# the server's logic nor the client's has a main(), so that one program can hold both.
add_library(ipc_common_sources INTERFACE)
target_sources(ipc_common_sources INTERFACE link.cpp payloads.cpp json.cpp tx.c bugs.cpp)
target_link_libraries(ipc_common_sources INTERFACE ipc_schemas ipc_listen seam_receipt_header)

add_library(ipc_server_logic INTERFACE)
target_sources(ipc_server_logic INTERFACE
  wallet.cpp node.cpp feed.cpp init.cpp ledger.cpp pool.cpp)
target_link_libraries(ipc_server_logic INTERFACE ipc_common_sources)

add_library(ipc_client_logic INTERFACE)
target_sources(ipc_client_logic INTERFACE script.cpp)
target_link_libraries(ipc_client_logic INTERFACE ipc_common_sources)

add_library(ipc_server_sources INTERFACE)
target_sources(ipc_server_sources INTERFACE server.cpp)
target_link_libraries(ipc_server_sources INTERFACE ipc_server_logic)

add_executable(ipc-server)
target_link_libraries(ipc-server PRIVATE ipc_server_sources)
seam_instrument(ipc-server)

add_executable(ipc-client client.cpp)
target_link_libraries(ipc-client PRIVATE ipc_client_logic)
seam_instrument(ipc-client)

add_subdirectory(fuzz)
