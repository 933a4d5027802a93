#pragma once

#include <string>

#include "sw/topology/hypercube.h"
#include "tb/workloads/traffic/traffic.h"

namespace flitcube {

// Synthetic traffic on a small hypercube; a test changes what it is about.
struct Study {
  unsigned dimensions = 4;
  std::string pattern = "uniform";
  double rate = 0.2;
  Config config;
  FabricOptions options;
  TrafficSpec spec;

  TrafficResult run() {
    const Hypercube cube(dimensions);
    spec.pattern = make_pattern(pattern, cube, config.seed);
    spec.rate = rate;
    Fabric fabric(cube, config, options);
    return measure_traffic(fabric, spec);
  }
};

}  // namespace flitcube
