foreach(name script values conversation)
  seam_test(model/${name} test_support)
endforeach()
