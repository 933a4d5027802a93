add_executable(flitcube_lockstep rtl/lockstep/main.cpp)
flitcube_compile_options(flitcube_lockstep)
target_compile_options(flitcube_lockstep PRIVATE -Og)
flitcube_add_folder(flitcube_lockstep tests/rtl/lockstep)
target_link_libraries(flitcube_lockstep PRIVATE flitcube_tb)

foreach(check prove lockstep faults protocol netlist gates fabric axi)
  add_test(NAME Rtl.${check}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/verify-rtl ${check} --quick --jobs 1
      --build ${PROJECT_BINARY_DIR})
  set_tests_properties(Rtl.${check} PROPERTIES TIMEOUT 600)
endforeach()
