find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

function(flitcube_test_options target)
  flitcube_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

add_library(test_support STATIC)
flitcube_test_options(test_support)
flitcube_add_folder(test_support tests/support)
target_link_libraries(test_support PUBLIC flitcube_app GTest::gmock rapidcheck)
target_link_options(test_support INTERFACE LINKER:--undefined=sc_main)
target_compile_definitions(test_support PRIVATE
  FLITCUBE_PROGRAM="$<TARGET_FILE:flitcube>" FLITCUBE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program a folder: tests/sw/firmware becomes test_sw_firmware.
foreach(layer sw models tb app)
  flitcube_folders(folders tests/${layer})
  foreach(folder IN LISTS folders)
    string(REGEX REPLACE "^tests" "test" target ${folder})
    string(REPLACE "/" "_" target ${target})
    add_executable(${target})
    flitcube_test_options(${target})
    flitcube_add_folder(${target} ${folder})
    target_link_libraries(${target} PRIVATE test_support GTest::gtest_main)
    if(layer STREQUAL app)
      add_dependencies(${target} flitcube)
    endif()
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      PROPERTIES TIMEOUT 600 LABELS ${target} ENVIRONMENT "RC_PARAMS=seed=1")
  endforeach()
endforeach()

# Tests that are no GoogleTest program.
file(GLOB scripted CONFIGURE_DEPENDS *.cmake)
foreach(file IN LISTS scripted)
  include(${file})
endforeach()

add_subdirectory(needs)
