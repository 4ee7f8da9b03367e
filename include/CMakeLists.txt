find_package(Threads REQUIRED)

# <seam/receipt.h>, which has no library.
add_library(seam_receipt_header INTERFACE)
target_include_directories(seam_receipt_header INTERFACE .)
target_link_libraries(seam_receipt_header INTERFACE Threads::Threads)

install(FILES seam/receipt.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/seam)
