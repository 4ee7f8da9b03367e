foreach(name dictionary shrink relink mutate search)
  seam_test(search/${name} test_support test_breeder seam_search)
endforeach()
