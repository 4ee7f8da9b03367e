add_subdirectory(ipc)
add_subdirectory(blobs)
add_subdirectory(mcp)
