foreach(name details formats)
  seam_test(report/${name} test_support seam_report)
endforeach()
