# The package `flitcube`, in the build's python/ folder. With FLITCUBE_PYTHON=REQUIRED it is an error
# if that cannot be built.
if(FLITCUBE_PYTHON STREQUAL REQUIRED)
  set(required REQUIRED)
endif()
find_package(Python3 3.10 ${required} COMPONENTS Interpreter Development.Module)
if(Python3_FOUND)
  find_package(pybind11 2.10 CONFIG ${required})
endif()
if(NOT pybind11_FOUND)
  message(STATUS "The Python module is left out: it needs Python's headers and pybind11")
  return()
endif()

set(FLITCUBE_PYTHON_PACKAGE ${PROJECT_BINARY_DIR}/python/flitcube)
Python3_add_library(flitcube_native MODULE WITH_SOABI)
flitcube_compile_options(flitcube_native)
flitcube_add_folder(flitcube_native python/native)
set_target_properties(flitcube_native PROPERTIES OUTPUT_NAME _native CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${FLITCUBE_PYTHON_PACKAGE})
target_link_libraries(flitcube_native PRIVATE flitcube_app pybind11::headers)
target_compile_definitions(flitcube_native PRIVATE FLITCUBE_VERSION="${PROJECT_VERSION}")
target_compile_options(flitcube_native PRIVATE $<$<CONFIG:Release>:-O1>)
# Our functions then call each other directly, as they do in the program.
target_link_options(flitcube_native PRIVATE LINKER:-Bsymbolic)

file(GLOB python_sources CONFIGURE_DEPENDS python/flitcube/*.py* python/flitcube/py.typed)
set(stubs ${FLITCUBE_PYTHON_PACKAGE}/__init__.pyi)
add_custom_command(OUTPUT ${stubs}
  COMMAND ${CMAKE_COMMAND} -E copy ${python_sources} ${FLITCUBE_PYTHON_PACKAGE}
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../../flitcube ${FLITCUBE_PYTHON_PACKAGE}/flitcube
  COMMAND Python3::Interpreter -B -m flitcube._stubs
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/python
  DEPENDS flitcube_native ${python_sources} COMMENT "Writing the Python package" VERBATIM)
add_custom_target(flitcube_python ALL DEPENDS ${stubs})
add_dependencies(flitcube_python flitcube)

include(GNUInstallDirs)
set(FLITCUBE_PYTHON_DESTINATION lib/python3/dist-packages CACHE STRING
  "Where the Python package is installed, below the prefix")
set(destination ${FLITCUBE_PYTHON_DESTINATION}/flitcube)
file(RELATIVE_PATH to_program /${destination} /${CMAKE_INSTALL_BINDIR}/flitcube)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/installed-link)
file(CREATE_LINK ${to_program} ${PROJECT_BINARY_DIR}/installed-link/flitcube SYMBOLIC)
install(TARGETS flitcube_native DESTINATION ${destination})
install(FILES ${python_sources} ${stubs} ${PROJECT_BINARY_DIR}/installed-link/flitcube
  DESTINATION ${destination})
