#pragma once

#include "app/io/line_reader.h"
#include "app/networks/file_graph.h"

namespace flitcube {

// A table with the columns `a` and `b`, an edge list, an adjacency matrix, GraphML, DOT or
// BookSim's `anynet`, by what the file holds. Throws InputError with the file, line and cause.
FileGraph read_graph(LineReader lines);

}  // namespace flitcube
