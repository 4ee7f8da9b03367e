seam_test(examples/blobs_ingress blobs_ingress)
target_compile_definitions(test_examples_blobs_ingress PRIVATE _DEFAULT_SOURCE)
target_link_options(test_examples_blobs_ingress PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
