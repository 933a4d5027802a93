add_test(NAME Pages.AFailedFetchOfPlotlyStopsTheBuild COMMAND sh -c
  [[rm -rf "$2" && mkdir -p "$2/bin" && ln -s /bin/false "$2/bin/npm" &&
    ! PATH="$2/bin:$PATH" "$0" -S "$1" -B "$2" -DFLITCUBE_TESTS=OFF 2>"$2/errors" &&
    grep -q 'npm pack.*failed' "$2/errors" &&
    PATH="$2/bin:$PATH" "$0" -S "$1" -B "$2" -DFLITCUBE_CHARTS=OFF]]
  ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/without-npm)

if(NOT FLITCUBE_CHARTS)
  message(STATUS "The tests of pages will be skipped: this build lacks Plotly")
  foreach(test Pages.WorkInChromium Pages.KeepWhatTheReaderDid)
    add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -E echo "This build lacks Plotly.")
    set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "lacks Plotly")
  endforeach()
  return()
endif()

# Debian's Selenium belongs to the system's Python, which need not be the first on the PATH.
find_program(FLITCUBE_SELENIUM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME Pages.WorkInChromium
  COMMAND ${FLITCUBE_SELENIUM_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/pages/pages_test.py)
add_test(NAME Pages.KeepWhatTheReaderDid
  COMMAND ${FLITCUBE_SELENIUM_PYTHON} -B ${CMAKE_CURRENT_LIST_DIR}/pages/handling_test.py)
set_tests_properties(Pages.WorkInChromium Pages.KeepWhatTheReaderDid PROPERTIES
  TIMEOUT 600 ENVIRONMENT "FLITCUBE=$<TARGET_FILE:flitcube>")
