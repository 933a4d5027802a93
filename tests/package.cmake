# Installs this build, then builds and runs examples/library against the installed copy alone.
set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
add_test(NAME Package.Installs COMMAND sh -c [[rm -rf "$1" && "$0" --install "$2" --prefix "$1/usr"]]
  ${CMAKE_COMMAND} ${package} ${PROJECT_BINARY_DIR})
add_test(NAME Package.BuildsItsExamples COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${package}/usr/share/flitcube/examples/library ${package}/examples
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${package}/usr -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(Package.BuildsItsExamples PROPERTIES
  FIXTURES_REQUIRED installed FIXTURES_SETUP examples)

foreach(example all_reduce checkers_test own_workload systemc_fabric tlm_system)
  add_test(NAME Package.Runs.${example} COMMAND ${package}/examples/${example})
  set_tests_properties(Package.Runs.${example} PROPERTIES FIXTURES_REQUIRED examples TIMEOUT 60)
endforeach()

add_test(NAME Package.InstallsOnlyDocumentedHeaders COMMAND sh -c
  [[for header; do grep -qF "$header" "$0" || { echo "$0 omits $header"; exit 1; }; done]]
  ${PROJECT_SOURCE_DIR}/docs/library.md ${FLITCUBE_PUBLIC_HEADERS})
