cmake_minimum_required(VERSION 3.25)
project(flitcube_release_programs LANGUAGES CXX)

add_subdirectory(examples)

find_package(flitcube 0.1 REQUIRED)
add_executable(public_surface public_surface.cpp)
target_link_libraries(public_surface PRIVATE flitcube::flitcube)
