# The library carries the RTL, what wraps it and the firmware, so that it can build any router and
# the cores' program with no checkout.
file(GLOB shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  rtl/*.sv rtl/wrappers/* rtl/fabric/* rtl/node/* rtl/formal/* models/rtl/shim/* sw/base/types.h)
file(GLOB_RECURSE firmware CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} sw/firmware/*)
list(APPEND shipped ${firmware})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped})
list(JOIN SystemC_CFLAGS " " systemc_flags)
set(entries "")
foreach(name IN LISTS shipped)
  file(READ ${PROJECT_SOURCE_DIR}/${name} text)
  string(APPEND entries "{\"${name}\", R\"shipped(${text})shipped\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/shipped_files.cpp @ONLY CONTENT [[
#include "models/sources/source_files.h"
flitcube::SourceFiles flitcube::shipped_files() {
  return {@entries@{"systemc_flags", "@systemc_flags@"}};
}
]])
target_sources(flitcube_models PRIVATE ${PROJECT_BINARY_DIR}/shipped_files.cpp)

set(FLITCUBE_PREBUILT_LINKS 4 7 CACHE STRING
  "Link counts for which the default router's RTL is compiled ahead of time")
if(PROJECT_IS_TOP_LEVEL AND FLITCUBE_PREBUILT_LINKS)
  add_executable(flitcube_prebuild models/rtl/prebuild/main.cpp)
  flitcube_compile_options(flitcube_prebuild)
  target_link_libraries(flitcube_prebuild PRIVATE flitcube_models)

  set(prebuilt ${PROJECT_BINARY_DIR}/lib/flitcube)
  add_custom_command(OUTPUT prebuilt.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${prebuilt}
    COMMAND ${CMAKE_COMMAND} -E env FLITCUBE_CACHE=${PROJECT_BINARY_DIR}/cache
      $<TARGET_FILE:flitcube_prebuild> ${prebuilt} ${FLITCUBE_PREBUILT_LINKS}
    COMMAND ${CMAKE_COMMAND} -E touch prebuilt.stamp
    DEPENDS flitcube_prebuild COMMENT "Compiling the default router's RTL" VERBATIM)
  add_custom_target(prebuilt_rtl ALL DEPENDS prebuilt.stamp)
  install(DIRECTORY ${prebuilt} DESTINATION lib OPTIONAL)
endif()
