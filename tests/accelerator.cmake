# The differential tests again, on a copy of the accelerator with planted faults. The copy defines
# all that models/fast does, so the linker leaves the library's own out.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(faults ${CMAKE_CURRENT_LIST_DIR}/accelerator/faults.py)
set(faulty ${CMAKE_CURRENT_BINARY_DIR}/faulty)
file(GLOB_RECURSE accelerator CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/fast/*
  ${CMAKE_CURRENT_LIST_DIR}/accelerator/*.py)
add_custom_command(OUTPUT ${faulty}/faulty.cpp DEPENDS ${accelerator}
  COMMAND ${Python3_EXECUTABLE} -B ${faults} write ${faulty} VERBATIM)

add_executable(faulty_accelerator ${faulty}/faulty.cpp models/fast/differential_test.cpp)
flitcube_test_options(faulty_accelerator)
set_target_properties(faulty_accelerator PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
set_source_files_properties(${faulty}/faulty.cpp PROPERTIES COMPILE_OPTIONS "-w;-O1")
target_link_libraries(faulty_accelerator PRIVATE test_support GTest::gtest_main)
target_include_directories(faulty_accelerator BEFORE PRIVATE ${faulty})

add_test(NAME Accelerator.PlantedFaultsAreCaught
  COMMAND ${Python3_EXECUTABLE} -B ${faults} catch $<TARGET_FILE:faulty_accelerator>)
# Under the sanitizers it takes some ten minutes.
set_tests_properties(Accelerator.PlantedFaultsAreCaught PROPERTIES TIMEOUT 1800)
