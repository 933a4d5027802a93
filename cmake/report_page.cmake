# Embeds the page that `--html` fills with data, joined from app/report/page, and Plotly for its
# charts.
option(FLITCUBE_CHARTS "Embed Plotly, without which pages have no charts" ON)
set(FLITCUBE_PLOTLY_JS "" CACHE FILEPATH
  "plotly-basic.min.js of Plotly 3, or a larger bundle; if empty, npm fetches it")

# Sets the variable `file` to the script.
function(flitcube_fetch_plotly file)
  set(package plotly.js-basic-dist-min)
  set(version 3.1.0)
  set(sha256 80d756297ee4b5e701cee4e5c88aa52ec822c3ed84fd23bda6e20b03d10492a6)
  set(folder ${PROJECT_BINARY_DIR}/plotly-${version})
  set(unpacked ${folder}/package/plotly-basic.min.js)
  set(remedy "Configure again once npm works, or set FLITCUBE_PLOTLY_JS to that package's script, \
or build pages without charts with -DFLITCUBE_CHARTS=OFF.")
  if(NOT EXISTS ${unpacked})
    file(MAKE_DIRECTORY ${folder})
    execute_process(COMMAND npm pack --silent --prefer-offline ${package}@${version}
      WORKING_DIRECTORY ${folder} TIMEOUT 60 RESULT_VARIABLE status OUTPUT_QUIET)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "`npm pack ${package}@${version}` failed (${status}). ${remedy}")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${folder}/${package}-${version}.tgz DESTINATION ${folder})
  endif()
  file(SHA256 ${unpacked} found)
  if(NOT found STREQUAL sha256)
    file(REMOVE_RECURSE ${folder})
    message(FATAL_ERROR "${package}@${version} has the hash ${found}, and not ${sha256}. ${remedy}")
  endif()
  set(${file} ${unpacked} PARENT_SCOPE)
endfunction()

block()
  set(embedded ${PROJECT_BINARY_DIR}/embedded)
  set(plotly "${FLITCUBE_PLOTLY_JS}")
  if(FLITCUBE_CHARTS)
    if(plotly STREQUAL "")
      flitcube_fetch_plotly(plotly)
    endif()
    configure_file(${plotly} ${embedded}/plotly.js COPYONLY)
  else()
    file(WRITE ${embedded}/plotly.js "")
  endif()
  flitcube_embed(flitcube_app plotting_library ${embedded}/plotly.js)

  set(page ${PROJECT_SOURCE_DIR}/app/report/page)
  file(READ ${page}/page.css STYLE)
  set(SCRIPTS "")
  foreach(name elements figures chart traces places graph_places network channels player
      streams playback moves send traffic sweep replay workloads main)
    file(READ ${page}/${name}.js script)
    string(APPEND SCRIPTS "${script}\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/${name}.js)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/page.css)

  configure_file(${page}/page.html ${embedded}/report_page.html @ONLY)
  flitcube_embed(flitcube_app report_page ${embedded}/report_page.html)
endblock()
