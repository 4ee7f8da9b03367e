foreach(name details formats)
  seam_test(report/${name} test_support seam_report)
endforeach()
seam_test(report/rules test_support seam_report seam_check)
