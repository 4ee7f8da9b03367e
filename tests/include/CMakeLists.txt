# The oldest languages that the header promises, in one program, so that they must share its lock.
add_library(receipt_writers OBJECT writer.c writer.cpp)
set_target_properties(receipt_writers PROPERTIES C_STANDARD 99 CXX_STANDARD 11)
target_compile_options(receipt_writers PRIVATE -Wall -Wextra -Wconversion -Wpedantic -Werror)
target_link_libraries(receipt_writers PUBLIC seam_receipt_header)

seam_test(include/receipt receipt_writers)
target_compile_definitions(test_include_receipt PRIVATE _GNU_SOURCE)
