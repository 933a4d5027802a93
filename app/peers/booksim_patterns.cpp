#include "app/peers/booksim_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// The saturation bound lists a target once for each unit of its weight.
constexpr std::uint64_t kMaxHotspotWeight = 1000;

// Each packet goes to one of its source's targets, all equally likely.
Pattern one_of(const std::function<std::vector<NodeId>(NodeId)>& targets_of) {
  const auto draw = [targets_of](NodeId source, Random& random) {
    const std::vector<NodeId> targets = targets_of(source);
    return targets[random.below(targets.size())];
  };
  return {.draw = draw, .other_targets = targets_of};
}

// `hotspot({{NODES},{WEIGHTS}})`. A node that is negative or left out is drawn.
Pattern hotspots(BookSimKeys& keys, const BookSimCall& call, NodeId nodes) {
  const auto list = [&](std::size_t index, const char* fallback) {
    const std::vector<std::string> items =
        booksim_items(index < call.arguments.size() ? call.arguments[index] : "");
    return items.empty() ? std::vector<std::string>{fallback} : items;
  };
  const std::vector<std::string> spots = list(0, "-1");
  std::vector<std::uint64_t> weights;
  std::uint64_t unit = 0;
  for (const std::string& weight : list(1, "1")) {
    weights.push_back(parse_integer(weight, "a hotspot's weight", 1, ~std::uint32_t{0}));
  }
  weights.resize(spots.size(), weights.back());
  for (const std::uint64_t weight : weights) unit = std::gcd(unit, weight);

  Random random(keys.config().seed);
  std::vector<NodeId> targets;
  for (std::size_t index = 0; index < spots.size(); ++index) {
    const bool is_drawn = spots[index].starts_with('-');
    const auto node = static_cast<NodeId>(
        is_drawn ? random.below(nodes) : parse_integer(spots[index], "a hotspot", 0, nodes - 1));
    if (is_drawn) keys.notice(fmt::format("Node {} was drawn as a hotspot.", node));
    if (targets.size() + weights[index] / unit > kMaxHotspotWeight) {
      throw InputError(
          fmt::format("the hotspots' weights add up past the limit of {}", kMaxHotspotWeight));
    }
    targets.insert(targets.end(), weights[index] / unit, node);
  }
  return one_of([targets](NodeId) { return targets; });
}

// `neighbor` and `tornado` shift every digit of a node's number. Their arguments stand for the keys
// k, n and xr.
Pattern shifted_digits(BookSimKeys& keys, const BookSimCall& call, NodeId nodes) {
  const auto argument = [&](std::size_t index, const char* key) -> std::uint64_t {
    if (index >= call.arguments.size()) return keys.integer(key, 1, kMaxNodes);
    return parse_integer(call.arguments[index], "an argument of traffic", 1, kMaxNodes);
  };
  const std::uint64_t base = argument(0, "k") * argument(2, "xr");
  const std::uint64_t digits = std::min<std::uint64_t>(argument(1, "n"), kMaxDimensions + 1);
  const std::uint64_t step = call.name == "neighbor" ? 1 : (base + 1) / 2 - 1;
  return fixed_pattern(nodes, [&](NodeId node) {
    std::uint64_t target = 0;
    std::uint64_t stride = 1;
    for (std::uint64_t digit = 0; digit < digits && target < nodes; ++digit) {
      target += (node / stride + step) % base * stride;
      stride = std::min<std::uint64_t>(stride * base, kMaxNodes);
    }
    if (target < nodes) return static_cast<NodeId>(target);
    throw InputError(fmt::format(
        "traffic is {}, which with these k, n and xr sends past the {} nodes", call.name, nodes));
  });
}

Pattern random_permutation(BookSimKeys& keys, const BookSimCall& call, const Topology& topology) {
  keys.approximated("traffic", "a seed draws another permutation here");
  return make_pattern(call.name, topology,
                      call.arguments.empty() ? keys.seed("perm_seed")
                                             : parse_integer(call.arguments[0], "randperm's seed",
                                                             0, ~std::uint32_t{0}));
}

Pattern pattern_of(BookSimKeys& keys, const BookSimCall& call, const Topology& topology) {
  const NodeId nodes = topology.endpoint_count();
  if (call.name == "hotspot") return hotspots(keys, call, nodes);
  if (call.name == "neighbor" || call.name == "tornado") return shifted_digits(keys, call, nodes);
  if (call.name == "randperm") return random_permutation(keys, call, topology);
  if (call.name == "diagonal") {
    return one_of([nodes](NodeId node) { return std::vector{node, node, (node + 1) % nodes}; });
  }
  if (call.name == "asymmetric") {
    return one_of([half = std::max<NodeId>(nodes / 2, 1), nodes](NodeId node) {
      return std::vector{node % half, (node % half + half) % nodes};
    });
  }
  return make_pattern(call.name, topology, 0);
}

}  // namespace

Pattern translate_pattern(BookSimKeys& keys, const Topology* topology) {
  Pattern pattern;
  if (keys.overridden("--pattern", {"traffic", "perm_seed"})) return pattern;
  const BookSimCall call = keys.call("traffic");
  keys.judged("traffic", [&] {
    parse_choice(call.name, "traffic",
                 {"uniform", "bitcomp", "bitrev", "transpose", "shuffle", "randperm", "hotspot",
                  "neighbor", "tornado", "diagonal", "asymmetric"});
    if (topology != nullptr) pattern = pattern_of(keys, call, *topology);
  });
  return pattern;
}

}  // namespace flitcube
