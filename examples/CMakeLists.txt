add_subdirectory(ipc)
add_subdirectory(blobs)
