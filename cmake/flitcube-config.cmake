include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(PkgConfig)
find_dependency(ZLIB)
pkg_check_modules(SystemC REQUIRED QUIET IMPORTED_TARGET systemc)
pkg_check_modules(Toml REQUIRED QUIET IMPORTED_TARGET tomlplusplus)

include(${CMAKE_CURRENT_LIST_DIR}/flitcube-targets.cmake)
