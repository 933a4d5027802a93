#pragma once

#include <vector>

#include "app/formats/rank_mapping.h"
#include "app/io/line_reader.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

struct FlowFile {
  // Between the ranks of the place. Those of weight 0 are left out.
  std::vector<FlowWeight> flows;
  // The file says that its weights are in MB/s.
  bool has_bandwidths = false;
};

// A table of `source`, `target` and `weight` or `MB/s`; a task graph; or a traffic matrix. `ranks`
// gives each of its tasks a rank, and flows between two tasks on one rank are left out. Throws
// InputError, naming the file and the line.
FlowFile read_flow_file(LineReader lines, const RankMapping& ranks);

}  // namespace flitcube
