foreach(name dictionary shrink mutate search)
  seam_test(search/${name} test_support seam_search)
endforeach()
