include(../../examples/fuzz.cmake)

add_executable(ingress-plain plain.c)
target_link_libraries(ingress-plain PRIVATE blobs_ingress)
for_engine(libfuzzer ingress-plain)

add_executable(ingress-counted count.c ../../examples/blobs/fuzz/harness.c)
target_link_libraries(ingress-counted PRIVATE ops_ingress_service seam::seam)
target_link_options(ingress-counted PRIVATE LINKER:--wrap=token_parse)
for_engine(libfuzzer ingress-counted)

# Never built: it tells clang-tidy how these two are compiled.
add_library(ingress_lint OBJECT EXCLUDE_FROM_ALL plain.c count.c)
target_include_directories(ingress_lint PRIVATE ../../examples/blobs)
