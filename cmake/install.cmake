include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# `header` and every header of ours that it needs.
function(flitcube_included_headers result header)
  set(found "")
  set(unread ${header})
  while(unread)
    list(POP_FRONT unread next)
    list(APPEND found ${next})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${next} included REGEX "^#include \"")
    list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND unread ${included})
    list(REMOVE_ITEM unread ${found})
  endwhile()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

flitcube_included_headers(FLITCUBE_PUBLIC_HEADERS include/flitcube/flitcube.h)
list(POP_FRONT FLITCUBE_PUBLIC_HEADERS umbrella)
install(FILES ${umbrella} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/flitcube)
foreach(header IN LISTS FLITCUBE_PUBLIC_HEADERS)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/flitcube/${folder})
endforeach()

install(TARGETS flitcube flitcube_library flitcube_tb flitcube_models flitcube_sw flitcube_systemc
  EXPORT flitcube
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/flitcube)
install(DIRECTORY examples rtl DESTINATION ${CMAKE_INSTALL_DATADIR}/flitcube)
install(DIRECTORY sw/firmware DESTINATION ${CMAKE_INSTALL_DATADIR}/flitcube/sw)
install(FILES sw/base/types.h DESTINATION ${CMAKE_INSTALL_DATADIR}/flitcube/sw/base)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/flitcube)
install(EXPORT flitcube NAMESPACE flitcube:: FILE flitcube-targets.cmake
  DESTINATION ${package_folder})
write_basic_package_version_file(flitcube-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/flitcube-config.cmake ${PROJECT_BINARY_DIR}/flitcube-config-version.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The flitcube project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The program, its router in SystemVerilog, a Python module, and a C++ library with TLM-2.0.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What flitcube-config.cmake looks for, then what the rtl and cosim engines compile with.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libelf-dev, libfmt-dev, libsystemc-dev, pkg-config, g++, make, verilator")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, python3-pandas")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc-riscv64-unknown-elf, libgtest-dev, \
libstdc++-12-dev-riscv64-cross, nextpnr-ice40, opensta, qflow-tech-osu018, yosys")
include(CPack)
