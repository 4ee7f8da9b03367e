official_schemas(calc_schemas calc.capnp)

add_executable(calc-server calc_server.cpp)
target_link_libraries(calc-server PRIVATE calc_schemas ipc_listen)
