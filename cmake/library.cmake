# The two targets that other projects use, named alike by find_package() and add_subdirectory().
add_library(flitcube_library INTERFACE)
target_link_libraries(flitcube_library INTERFACE flitcube_tb)
target_include_directories(flitcube_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# SystemC's library refers to sc_main even in a program with a main() of its own. This brings in our
# weak one, whichever parts of flitcube the program uses.
target_link_options(flitcube_library INTERFACE LINKER:--undefined=sc_main)

add_library(flitcube::flitcube ALIAS flitcube_library)
set_target_properties(flitcube_library PROPERTIES EXPORT_NAME flitcube)
add_executable(flitcube::program ALIAS flitcube)
set_target_properties(flitcube PROPERTIES EXPORT_NAME program)
