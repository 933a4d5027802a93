#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace flitcube {

// Yosys's number of a wire's bit. Every constant is net 0.
using Net = std::uint32_t;

// Run before the design is flattened, this lets GateNetlist tell which module drives a signal.
inline constexpr const char* kMarkDrivenSignals = "setattr -set driven_here 1 t:* %co1 t:* %d";

// The router as Yosys has mapped it.
struct GateNetlist {
  struct Pin {
    std::string name;
    Net net = 0;
    bool is_output = false;
  };
  struct Cell {
    std::string name;
    std::string type;
    std::vector<Pin> pins;
  };
  // A signal of the RTL, and the path of the instance that drives it.
  struct Signal {
    std::string module;
    std::string name;
  };

  // From a file of `write_json`, the module that `module_part` is in the name of.
  GateNetlist(const std::filesystem::path& file, const std::string& module_part);

  std::vector<Cell> cells;
  // By name, lowest bit first.
  std::map<std::string, std::vector<Net>> wires;
  // By net. Mapping dissolves most signals, so a net without one of its own has the nearest that it
  // drives.
  std::vector<Signal> signals;
  // By net, an index into `cells`, or kNoCell.
  std::vector<std::size_t> drivers;

  static constexpr std::size_t kNoCell = SIZE_MAX;

 private:
  void name_the_rest();
};

// A stretch of the longest path, inside one module. Each gate's delay counts for the module of its
// output's entry in GateNetlist::signals. `signal` is the last that the path reaches there.
struct PathStep {
  GateNetlist::Signal signal;
  double ns = 0;
};

// Adds `ns` to the last step if that is in the same module.
void extend_path(std::vector<PathStep>& path, const GateNetlist::Signal& signal, double ns);

}  // namespace flitcube
