add_subdirectory(ipc)
