seam_test(exec/executor test_support)
