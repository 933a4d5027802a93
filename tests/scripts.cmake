add_test(NAME Scripts.FailWhenTheyShould
  COMMAND python3 -B ${CMAKE_CURRENT_LIST_DIR}/scripts/scripts_test.py)
set_tests_properties(Scripts.FailWhenTheyShould PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
