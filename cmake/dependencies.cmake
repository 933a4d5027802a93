find_package(PkgConfig REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)

# Debian builds SystemC as C++17, and its headers refuse to link unless told so.
add_library(flitcube_systemc INTERFACE)
target_link_libraries(flitcube_systemc INTERFACE PkgConfig::SystemC)
target_compile_definitions(flitcube_systemc INTERFACE SC_CPLUSPLUS=201703L)
