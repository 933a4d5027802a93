if(NOT TARGET flitcube_python)
  if(FLITCUBE_PYTHON)
    add_test(NAME Python.IsBuilt COMMAND sh -c [[test -z "$FLITCUBE_NO_SKIPS" && exit 77]])
    set_tests_properties(Python.IsBuilt PROPERTIES SKIP_RETURN_CODE 77)
  endif()
  return()
endif()

add_test(NAME bench.runs_through_python COMMAND Python3::Interpreter -B
  ${PROJECT_SOURCE_DIR}/bench/run.py --flitcube $<TARGET_FILE:flitcube> --scale 0.02 --repeats 1 python)

file(GLOB python_tests CONFIGURE_DEPENDS python/*_test.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} COMMAND Python3::Interpreter -B ${file})
  set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;FLITCUBE=$<TARGET_FILE:flitcube>")
endforeach()
