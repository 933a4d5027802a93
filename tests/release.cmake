# Holds this build to the files and results of each earlier release; release/README.md says how.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/release
  ${CMAKE_CURRENT_LIST_DIR}/release/*/*.commands)
foreach(list IN LISTS lists)
  string(REGEX REPLACE "(.*)/(.*)\\.commands" "Release.\\1.SameResults.\\2" name ${list})
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_LIST_DIR}/release/check.py
    ${CMAKE_CURRENT_LIST_DIR}/release/${list} $<TARGET_FILE_DIR:flitcube>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

add_test(NAME Release.AChangedResultIsCaught COMMAND ${Python3_EXECUTABLE} -B
  ${CMAKE_CURRENT_LIST_DIR}/release/check_test.py)
set_tests_properties(Release.AChangedResultIsCaught PROPERTIES
  ENVIRONMENT "FLITCUBE=$<TARGET_FILE:flitcube>")
