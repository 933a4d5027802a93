#pragma once

#include <cstddef>
#include <vector>

#include "app/io/line_reader.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Packets a cycle for a row that gives no rate.
inline constexpr double kNoximDefaultChance = 0.01;
inline constexpr std::size_t kMaxNoximRows = 4'000'000;

struct NoximTable {
  std::vector<Flow> flows;
  // Some row left its rate to `default_chance`.
  bool uses_default = false;
};

// Rows are `src dst [pir [por [t_on [t_off [t_period]]]]]`, as docs/booksim.md gives them.
NoximTable read_noxim_table(LineReader lines, NodeId nodes,
                            double default_chance = kNoximDefaultChance);

}  // namespace flitcube
