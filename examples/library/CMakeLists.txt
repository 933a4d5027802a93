cmake_minimum_required(VERSION 3.25)
project(flitcube_examples LANGUAGES CXX)

find_package(flitcube 0.1 REQUIRED)
find_package(GTest REQUIRED)

add_executable(all_reduce all_reduce.cpp)
target_link_libraries(all_reduce PRIVATE flitcube::flitcube)

add_executable(own_workload own_workload.cpp)
target_link_libraries(own_workload PRIVATE flitcube::flitcube)

add_executable(tlm_system tlm_system.cpp)
target_link_libraries(tlm_system PRIVATE flitcube::flitcube)

add_executable(systemc_fabric systemc_fabric.cpp)
target_link_libraries(systemc_fabric PRIVATE flitcube::flitcube)

add_executable(checkers_test checkers_test.cpp)
target_link_libraries(checkers_test PRIVATE flitcube::flitcube GTest::gtest_main)
