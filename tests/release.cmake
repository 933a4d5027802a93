# Holds this build to the results of each earlier release; release/README.md says how.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(release_check ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_LIST_DIR}/release/check.py)

file(GLOB releases CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/release/[0-9]*)
foreach(release IN LISTS releases)
  cmake_path(GET release FILENAME version)
  set(name Release.${version})
  set(programs ${CMAKE_CURRENT_BINARY_DIR}/release/${version})

  foreach(list files random rtl)
    add_test(NAME ${name}.SameResults.${list}
      COMMAND ${release_check} ${release}/${list}.commands $<TARGET_FILE_DIR:flitcube>)
    set_tests_properties(${name}.SameResults.${list} PROPERTIES TIMEOUT 600)
  endforeach()

  # tests/package.cmake installs the build there.
  add_test(NAME ${name}.ProgramsBuild COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${release}/library ${programs} --build-generator ${CMAKE_GENERATOR}
    --build-options -DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_BINARY_DIR}/package/usr
      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
  set_tests_properties(${name}.ProgramsBuild PROPERTIES
    FIXTURES_REQUIRED installed FIXTURES_SETUP ${name})
  add_test(NAME ${name}.SameResults.library
    COMMAND ${release_check} ${release}/library.commands ${programs})
  set_tests_properties(${name}.SameResults.library PROPERTIES FIXTURES_REQUIRED ${name} TIMEOUT 600)
endforeach()

add_test(NAME Release.AChangedResultIsCaught COMMAND ${Python3_EXECUTABLE} -B
  ${CMAKE_CURRENT_LIST_DIR}/release/check_test.py)
set_tests_properties(Release.AChangedResultIsCaught PROPERTIES
  ENVIRONMENT "FLITCUBE=$<TARGET_FILE:flitcube>")
