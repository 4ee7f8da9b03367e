seam_test(check/checks test_support seam_check)
