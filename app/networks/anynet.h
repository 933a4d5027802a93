#pragma once

#include <string_view>

#include "app/io/line_reader.h"
#include "app/networks/file_graph.h"

namespace flitcube {

// Whether only such a file could have this line.
bool is_anynet_line(std::string_view line);

// BookSim's `anynet` format. A router with one node, at a latency of 1, is that node's own and
// takes its number. Any other is a switch, and its nodes are plugged into it. Throws InputError
// with the file, line and cause.
FileGraph read_anynet(LineReader lines);

}  // namespace flitcube
