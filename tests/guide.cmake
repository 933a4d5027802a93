# It builds the program again, so the sanitizers leave it out.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_test(NAME Docs.ChangingTheRouterWorks
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/guide/check ${CMAKE_CURRENT_BINARY_DIR}/changed
      -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
  set_tests_properties(Docs.ChangingTheRouterWorks PROPERTIES TIMEOUT 1200 PROCESSORS 2)
endif()
