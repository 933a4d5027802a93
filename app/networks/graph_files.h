#pragma once

#include <vector>

#include "app/io/line_reader.h"
#include "sw/topology/make_topology.h"

// Each gives the links for make_graph(), and throws InputError with the file, line and cause.
namespace flitcube {

// A table with the columns `a` and `b`.
std::vector<Edge> read_edge_table(LineReader lines);

// Two nodes a line, with no header that has to be understood.
std::vector<Edge> read_edge_list(LineReader lines);

// BookSim's `anynet` format, with one node on each router; a router takes its node's number.
std::vector<Edge> read_anynet(LineReader lines);

// Any of these, by what the file holds.
std::vector<Edge> read_graph(LineReader lines);

}  // namespace flitcube
