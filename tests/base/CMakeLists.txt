foreach(name containers text)
  seam_test(base/${name} test_support)
endforeach()
