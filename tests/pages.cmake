# Debian's Selenium belongs to the system's Python, which need not be the first on the PATH.
find_program(FLITCUBE_SELENIUM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME Pages.WorkInChromium
  COMMAND ${FLITCUBE_SELENIUM_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/pages/pages_test.py)
set_tests_properties(Pages.WorkInChromium PROPERTIES
  TIMEOUT 600 ENVIRONMENT "FLITCUBE=$<TARGET_FILE:flitcube>")
