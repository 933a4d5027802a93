// Verilator's runtime, compiled once and linked into every build of the RTL.
#include <cstdio>
#include <stdexcept>

// The built copy of a router would repeat what the tagged one prints.
bool is_silenced = false;

// A `$display` must stay out of the JSON on stdout.
#define VL_PRINTF(...) (is_silenced ? 0 : std::fprintf(stderr, __VA_ARGS__))
#define VL_VPRINTF(format, arguments) (is_silenced ? 0 : std::vfprintf(stderr, format, arguments))
// Verilator's own would end the program on a `$finish`, a failed assertion or a logic loop.
#define VL_USER_FATAL
#define VL_USER_FINISH
#include <verilated.cpp>
#include <verilated_threads.cpp>

void vl_fatal(const char* file, int line, const char* /*hierarchy*/, const char* message) {
  is_silenced = false;
  throw std::runtime_error(std::string(file) + ':' + std::to_string(line) + ": " + message);
}

void vl_finish(const char* file, int line, const char* hierarchy) {
  vl_fatal(file, line, hierarchy, "Verilog $finish");
}
