# The examples' byte-level harnesses. The benchmark's own services bring theirs.

# The generated dispatch is instrumented too, so that the peers see interface and method numbers.
set(ipc ${PROJECT_SOURCE_DIR}/examples/ipc)
set(generated ${PROJECT_BINARY_DIR}/examples/ipc)
peer_targets(wallet
  SOURCES ipc/bytes.cpp ${ipc}/wallet.cpp ${ipc}/ledger.cpp ${ipc}/bugs.cpp
          ${generated}/wallet.capnp.c++
  LIBRARIES ipc_schemas ipc_listen)

set(blobs ${PROJECT_SOURCE_DIR}/examples/blobs)
add_library(blobs_service INTERFACE)
target_sources(blobs_service INTERFACE
  ${blobs}/service.c ${blobs}/gate.c ${blobs}/methods.c ${blobs}/store.c)
target_compile_definitions(blobs_service INTERFACE _DEFAULT_SOURCE)
target_include_directories(blobs_service INTERFACE ${PROJECT_BINARY_DIR}/examples/blobs)
target_link_libraries(blobs_service INTERFACE blobs_ingress PkgConfig::NETTLE seam_receipt_header)
peer_targets(blobs SOURCES blobs/bytes.c LIBRARIES blobs_service)
