if(NOT FLITCUBE_HAS_PLOTLY)
  message(STATUS "The tests of pages will be skipped: this build lacks Plotly")
  add_test(NAME Pages.WorkInChromium COMMAND ${CMAKE_COMMAND} -E echo "This build lacks Plotly.")
  set_tests_properties(Pages.WorkInChromium PROPERTIES SKIP_REGULAR_EXPRESSION "lacks Plotly")
  return()
endif()

# Debian's Selenium belongs to the system's Python, which need not be the first on the PATH.
find_program(FLITCUBE_SELENIUM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME Pages.WorkInChromium
  COMMAND ${FLITCUBE_SELENIUM_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/pages/pages_test.py)
set_tests_properties(Pages.WorkInChromium PROPERTIES
  TIMEOUT 600 ENVIRONMENT "FLITCUBE=$<TARGET_FILE:flitcube>")
