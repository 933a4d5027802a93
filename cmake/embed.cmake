# Defines `std::string_view flitcube::NAME()` in `target`, giving the bytes of `file`. The assembler
# reads the file, so its size costs no compile time.
function(flitcube_embed target name file)
  set(source ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>

asm(R"(.pushsection .rodata
flitcube_@name@_begin: .incbin "@file@"
flitcube_@name@_end: .popsection)");
extern "C" __attribute__((visibility("hidden")))
const char flitcube_@name@_begin[], flitcube_@name@_end[];

namespace flitcube {
std::string_view @name@() { return {flitcube_@name@_begin, flitcube_@name@_end}; }
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} COMPILE_OPTIONS -fno-lto)
endfunction()
