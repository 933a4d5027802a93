#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/io/line_reader.h"

namespace flitcube {

// What a cell spends inside itself when one pin changes, against load and slew.
struct EnergyCurve {
  // The input that causes the change; empty if the pin is an input itself.
  std::string related_pin;
  // Of the pin's changes, those that it holds for: the rises or the falls, in one of its cases.
  double weight = 1;
  std::vector<double> loads_pf{0};
  std::vector<double> slews_ns{0};
  // By load, then by slew.
  std::vector<double> pj;

  // Past the ends of the table, the line through its last two values goes on, as in OpenSTA.
  double at(double load_pf, double slew_ns) const;
};

struct LibraryCell {
  struct Pin {
    double capacitance_pf = 0;
    // For a rise and for a fall, under each condition that the library lists, on each rail.
    std::vector<EnergyCurve> curves;
  };

  double area_um2 = 0;
  double leakage_mw = 0;
  bool is_flip_flop = false;
  bool is_latch = false;
  std::map<std::string, Pin> pins;
};

// The standard cells of a Liberty file, less pads, cells marked `dont_use` and the like. Power is
// summed over a cell's supply rails and averaged over its states. Only clock gates need a latch.
struct CellLibrary {
  static constexpr std::size_t kMaxBytes = std::size_t{512} << 20;

  struct Latch {
    std::string cell, enable, data, output;
    bool opens_when_high = true;
  };

  // Throws InputError if it is no library, or lacks a flip-flop, buffer, inverter or any gate.
  explicit CellLibrary(LineReader lines);

  std::string name;
  std::string file;
  // What the tools read: the file less its pads and other cells that are not for logic.
  std::string text;
  double volts = 0;
  double ns_per_unit = 1;
  std::map<std::string, LibraryCell> cells;
  // The smallest of each kind.
  std::string buffer;
  std::string flip_flop;
  std::optional<Latch> latch;
};

inline constexpr const char* kStockLibrary = "osu018";

// Where that library is installed. Throws InputError, saying how to get it, if it is not.
std::filesystem::path stock_library_file();

}  // namespace flitcube
