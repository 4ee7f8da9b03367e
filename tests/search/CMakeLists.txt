foreach(name dictionary shrink relink mutate search)
  seam_test(search/${name} test_support seam_search)
endforeach()
