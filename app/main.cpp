#include <cstdlib>

#include "app/command_line.h"
#include "app/commands/commands.h"

// SystemC's library refers to this even when the program has a main() of its own.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

int main(int argc, char** argv) {
  return flitcube::run_command_line(flitcube::all_commands(), {argv + 1, argv + argc});
}
