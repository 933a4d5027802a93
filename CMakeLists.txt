cmake_minimum_required(VERSION 3.25)
project(flitcube VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Cycle-accurate emulator of all-port, source-routed hypercube routers")

option(FLITCUBE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FLITCUBE_PYTHON "Build the Python module, if pybind11 is found" ${PROJECT_IS_TOP_LEVEL})
option(FLITCUBE_WERROR "Treat warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layers.cmake)

# Libraries that are only headers are kept out of the installed package, whose users need none.
flitcube_layer(flitcube_sw sw)
target_link_libraries(flitcube_sw PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
target_include_directories(flitcube_sw SYSTEM PRIVATE ${xxHash_INCLUDE_DIRS})

flitcube_layer(flitcube_models models)
target_link_libraries(flitcube_models PUBLIC flitcube_sw flitcube_systemc
  PRIVATE fmt::fmt PkgConfig::Elf $<BUILD_INTERFACE:Boost::headers> ${CMAKE_DL_LIBS})

flitcube_layer(flitcube_tb tb)
target_link_libraries(flitcube_tb PUBLIC flitcube_models fmt::fmt
  PRIVATE $<BUILD_INTERFACE:Boost::headers>)

flitcube_layer(flitcube_app app)
target_link_libraries(flitcube_app PUBLIC flitcube_tb nlohmann_json::nlohmann_json
  PRIVATE Boost::headers BZip2::BZip2 CLI11::CLI11 PkgConfig::Cgraph pugixml::pugixml
    tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_compile_definitions(flitcube_app PRIVATE FLITCUBE_VERSION="${PROJECT_VERSION}")
# No simulated cycle runs this layer's code, and its libraries' templates are slow to optimize.
target_compile_options(flitcube_app PRIVATE $<$<CONFIG:Release>:-O1>)
flitcube_embed(flitcube_app osu018_areas ${PROJECT_SOURCE_DIR}/app/synth/osu018_areas.csv)

include(cmake/report_page.cmake)
include(cmake/rtl.cmake)

add_executable(flitcube app/main.cpp)
flitcube_compile_options(flitcube)
target_link_libraries(flitcube PRIVATE flitcube_app)

include(cmake/library.cmake)
if(FLITCUBE_PYTHON)
  include(cmake/python.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(FLITCUBE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
