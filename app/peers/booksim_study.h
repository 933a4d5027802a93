#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/io/line_reader.h"
#include "app/peers/booksim_keys.h"
#include "sw/topology/grid.h"
#include "tb/traffic/traffic_spec.h"

namespace flitcube {

// A BookSim configuration in our terms, as docs/booksim.md gives them.
struct BookSimStudy {
  // A mesh or torus that is no hypercube; or else `topology`, as --topology spells it.
  std::optional<Grid> grid;
  std::string topology;
  // The routes use two classes of virtual channel, to cross the rings of a torus.
  bool uses_vc_classes = false;
  // Keys and values of our configuration.
  std::vector<std::pair<std::string, std::string>> settings;
  // Without its pattern, which needs the topology.
  TrafficSpec spec;
  std::function<Pattern(const Topology&)> pattern;
  std::vector<std::string> honoured;
  std::vector<IdleKey> without_effect;
};

// Throws InputError, naming the key, for whatever cannot be honoured.
BookSimStudy read_booksim(LineReader lines);

}  // namespace flitcube
