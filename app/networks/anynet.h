#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "app/io/line_reader.h"
#include "app/networks/file_graph.h"

namespace flitcube {

// Whether only such a file could have this line.
bool is_anynet_line(std::string_view line);

// BookSim's `anynet` format. A router with one node, at a latency of 1, is that node's own and
// takes its number. Any other is a switch, and its nodes are plugged into it. Throws InputError
// with the file, line and cause.
FileGraph read_anynet(LineReader lines);

struct AnynetRouter {
  // In the file, and in the network that is made of it.
  NodeId number = 0;
  NodeId node = 0;
};

// What BookSim's result depends on, beside the graph.
struct AnynetDetails {
  // By rising number.
  std::vector<AnynetRouter> routers;
  // The first line with a node's latency that BookSim does not give to that node; 0 if none has.
  std::uint64_t misread_line = 0;
};

// Throws as read_anynet() does.
AnynetDetails read_anynet_details(LineReader lines);

}  // namespace flitcube
