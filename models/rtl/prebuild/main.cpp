// Builds the default router ahead of time: flitcube_prebuild FOLDER LINKS...
#include <exception>
#include <iostream>
#include <string>

#include "models/rtl/verilate.h"

int main(int argc, char** argv) {
  try {
    for (int index = 2; index < argc; ++index) {
      flitcube::prebuild(flitcube::RtlDesign({}, std::stoi(argv[index])), argv[1]);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
