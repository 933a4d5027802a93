#pragma once

#include <array>
#include <optional>
#include <string>

#include "app/cli/options.h"
#include "sw/base/named.h"
#include "sw/firmware/cube_paths.h"
#include "sw/routing/routing.h"
#include "tb/compaction/compaction.h"

namespace flitcube {

inline constexpr auto kStrategies = std::to_array<Named<Strategy>>({
    {"multipath", Strategy::kMultipath, "each image split over disjoint paths"},
    {"single", Strategy::kSingle, "one of those paths for each image"},
    {"ecube", Strategy::kEcube, "the network's own routes, which may block"},
    {"stepwise", Strategy::kStepwise, "one hop at a time, stored at each node"},
});

inline constexpr auto kSchedulings = std::to_array<Named<Scheduling>>({
    {"serial", Scheduling::kSerial, "one job moves after another"},
    {"concurrent", Scheduling::kConcurrent, "jobs move at the same time"},
});

inline constexpr ByteCount kDefaultImageBytes = 64 * 1024;

inline std::string to_string(Strategy strategy) { return name_in(kStrategies, strategy); }
inline std::string to_string(Scheduling scheduling) { return name_in(kSchedulings, scheduling); }

template <typename Member>
void add_strategy_option(Options& options, Member& strategy) {
  options.add("--strategy", strategy, value_among(kStrategies), "How images travel");
}

template <typename Member>
void add_bytes_option(Options& options, Member& bytes) {
  options.add("--bytes", bytes, byte_size(kMaxImageBytes), "The size of each node's image");
}

template <typename Member>
Option& add_routing_option(Options& options, Member& routing, std::string_view help) {
  Values<std::string> names = name_among(routing_policies());
  names.parse = [among = names.parse](const std::string& text, const std::string& option) {
    return text == kListedRouting ? text : among(text, option);
  };
  return options.add("--routing", routing, names, help);
}

}  // namespace flitcube
