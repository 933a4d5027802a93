#pragma once

#include <string>
#include <utility>

#include "sw/topology/make_topology.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/traffic/traffic.h"
#include "tests/support/experiments.h"

namespace flitcube {

inline TrafficSpec load_of(double rate, std::uint32_t flits, Cycle cycles) {
  TrafficSpec spec;
  spec.rate = rate;
  spec.warmup = cycles / 4;
  spec.cycles = cycles;
  spec.kinds = {{.flits = flits}};
  return spec;
}

inline NamedWorkload traffic_in(std::uint8_t vnet, std::string name, TrafficSpec spec,
                                const Topology& network, const char* pattern = "uniform") {
  spec.pattern = make_pattern(pattern, network, whole_network(network), 1);
  NamedWorkload workload = traffic_workload(std::move(name), std::move(spec));
  workload.vnet = vnet;
  return workload;
}

}  // namespace flitcube
