#include "app/regress/random_packets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sw/base/random.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

std::vector<NodeId> random_walk(const Topology& topology, NodeId source, unsigned hops,
                                Random& random) {
  std::vector<NodeId> nodes{source};
  std::vector<NodeId> neighbours;
  for (; hops > 0; --hops) {
    neighbours.clear();
    for (unsigned port = 0; port < topology.port_count(); ++port) {
      const auto far = topology.reverse({nodes.back(), static_cast<Port>(port)});
      if (far && topology.has_router(far->node)) neighbours.push_back(far->node);
    }
    if (neighbours.empty()) break;
    nodes.push_back(neighbours[random.below(neighbours.size())]);
  }
  return nodes;
}

// Delta debugging (Zeller and Hildebrandt): it drops ever smaller chunks of the packets. Then it
// moves the rest earlier, and halves each. A change is kept if the run still fails.
class Shrinker {
 public:
  Shrinker(RandomPackets packets, const std::function<bool(const RandomPackets&)>& fails)
      : best_(std::move(packets)), fails_(fails) {}

  RandomPackets run() {
    for (std::size_t chunk = best_.size() / 2; chunk > 1; chunk /= 2) drop_chunks(chunk);
    // Packets that start together need fewer others to bring them together.
    do {
      while (drop_chunks(1)) continue;
    } while (start_earlier());
    for (std::size_t i = 0; i < best_.size(); ++i) shorten(i);
    return best_;
  }

 private:
  static constexpr int kMaxTrials = 600;

  bool adopt(RandomPackets trial) {
    if (trial.empty() || ++trials_ > kMaxTrials || !fails_(trial)) return false;
    best_ = std::move(trial);
    return true;
  }

  bool drop_chunks(std::size_t chunk) {
    const std::size_t before = best_.size();
    for (std::size_t start = 0; start < best_.size() && trials_ < kMaxTrials;) {
      RandomPackets trial = best_;
      trial.erase(trial.begin() + start, trial.begin() + std::min(start + chunk, trial.size()));
      if (!adopt(std::move(trial))) start += chunk;
    }
    return best_.size() < before;
  }

  bool start_earlier() {
    if (best_.back().cycle == 0) return false;
    RandomPackets together = best_;
    RandomPackets shifted = best_;
    for (RandomPacket& packet : together) packet.cycle = 0;
    for (RandomPacket& packet : shifted) packet.cycle -= best_.front().cycle;
    return adopt(together) || (best_.front().cycle > 0 && adopt(shifted));
  }

  void shorten(std::size_t index) {
    while (best_[index].bytes > 1 && trials_ < kMaxTrials) {
      RandomPackets trial = best_;
      trial[index].bytes /= 2;
      if (!adopt(std::move(trial))) return;
    }
  }

  RandomPackets best_;
  const std::function<bool(const RandomPackets&)>& fails_;
  int trials_ = 0;
};

}  // namespace

RandomTraffic read_random_traffic(const TomlValue& table) {
  table.require_keys({"packets", "cycles", "max_bytes", "walk_hops"});
  RandomTraffic traffic;
  const auto read = [&]<typename Number>(const char* key, Number& member, std::uint64_t min,
                                         std::uint64_t max) {
    if (const TomlValue* value = table.find(key)) {
      member = value->located([&] { return parse_integer(value->scalar(), key, min, max); });
    }
  };
  read("packets", traffic.packets, 1, 1'000'000);
  read("cycles", traffic.cycles, 1, 1'000'000'000);
  read("max_bytes", traffic.max_bytes, 1, 1 << 20);
  read("walk_hops", traffic.walk_hops, 0, 64);
  return traffic;
}

RandomPackets random_packets(const RandomTraffic& traffic, const Topology& topology,
                             std::uint64_t seed) {
  Random random(seed);
  RandomPackets packets(traffic.packets);
  for (RandomPacket& packet : packets) {
    packet.cycle = random.below(traffic.cycles);
    packet.source = random.below(topology.endpoint_count());
    packet.target = random.below(topology.endpoint_count());
    packet.bytes = 1 + random.below(traffic.max_bytes);
    if (traffic.walk_hops == 0) continue;
    const unsigned hops = 1 + random.below(traffic.walk_hops);
    packet.route = random_walk(topology, packet.source, hops, random);
    if (const NodeId end = packet.route.back(); end >= topology.endpoint_count()) {
      // A walk cannot end at a switch.
      const std::vector<NodeId> rest = topology.nodes_on(end, topology.route(end, packet.target));
      packet.route.insert(packet.route.end(), rest.begin() + 1, rest.end());
    }
    packet.target = packet.route.back();
  }
  std::ranges::stable_sort(packets, {}, &RandomPacket::cycle);
  return packets;
}

std::string random_packets_csv(const RandomPackets& packets) {
  std::string csv = "cycle,source,target,bytes,route\n";
  for (const RandomPacket& packet : packets) {
    csv += fmt::format("{},{},{},{},{}\n", packet.cycle, packet.source, packet.target, packet.bytes,
                       fmt::join(packet.route, " "));
  }
  return csv;
}

RandomPackets shrink(RandomPackets packets,
                     const std::function<bool(const RandomPackets&)>& fails) {
  return Shrinker(std::move(packets), fails).run();
}

}  // namespace flitcube
