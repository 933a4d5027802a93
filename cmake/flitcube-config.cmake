include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(PkgConfig)
pkg_check_modules(Elf REQUIRED QUIET IMPORTED_TARGET libelf)
pkg_check_modules(SystemC REQUIRED QUIET IMPORTED_TARGET systemc)

include(${CMAKE_CURRENT_LIST_DIR}/flitcube-targets.cmake)
