# Joins app/report/page and Chart.js into the one page that `--html` fills with data.
block()
  set(version 3.9.1)
  find_file(FLITCUBE_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js
    DOC "Chart.js ${version}, as in Debian's libjs-chart.js" REQUIRED)
  file(READ ${FLITCUBE_CHART_JS} CHART_JS)
  if(NOT CHART_JS MATCHES "Chart\\.js v${version}\n")
    message(FATAL_ERROR
      "${FLITCUBE_CHART_JS} is not Chart.js ${version}; set FLITCUBE_CHART_JS to a copy that is.")
  endif()

  set(page ${PROJECT_SOURCE_DIR}/app/report/page)
  file(READ ${page}/page.css STYLE)
  set(SCRIPTS "")
  foreach(name elements charts places network moves traffic sweep replay main)
    file(READ ${page}/${name}.js script)
    string(APPEND SCRIPTS "${script}\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/${name}.js)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/page.css)

  configure_file(${page}/page.html ${PROJECT_BINARY_DIR}/embedded/report_page.html @ONLY)
  flitcube_embed(flitcube_app report_page ${PROJECT_BINARY_DIR}/embedded/report_page.html)
endblock()
