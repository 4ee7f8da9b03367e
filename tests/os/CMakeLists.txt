foreach(name files tool)
  seam_test(os/${name} test_support)
endforeach()
