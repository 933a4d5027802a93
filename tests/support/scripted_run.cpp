#include "tests/support/scripted_run.h"

#include <fmt/core.h>

#include <deque>

namespace flitcube {
namespace {

class PacketPlayer final : public Workload {
 public:
  PacketPlayer(Fabric& fabric, const ScriptedPacket& packet, std::size_t index, ScriptedRun& run)
      : fabric_(fabric), packet_(packet), index_(index), run_(run) {
    fabric.wake_at(packet.cycle, *this);
  }

  void on_wake(Cycle /*now*/) override {
    const NodeId target = fabric_.topology().nodes_on(packet_.source, packet_.route).back();
    fabric_.inject(*this, {packet_.source, target, packet_.route, packet_.payload_flits, index_});
  }

  void on_delivery(const Delivery& delivery) override {
    run_.delivered[index_] = delivery.delivered;
    run_.log += fmt::format("packet {}: {} to {}\n", index_, delivery.injected, delivery.delivered);
  }

 private:
  Fabric& fabric_;
  const ScriptedPacket& packet_;
  std::size_t index_;
  ScriptedRun& run_;
};

std::string counters_line(const Fabric& fabric) {
  const Counters counters = fabric.counters();
  return fmt::format("cycle {}: {} hops, {} blocked, {} starved, {} queued, {} on 0:0\n",
                     fabric.now(), counters.flit_hops, counters.blocked_cycles,
                     counters.credit_wait_cycles, counters.injection_wait_cycles,
                     fabric.flits_sent({0, 0}));
}

}  // namespace

ScriptedRun run_script(const Topology& topology, const Config& config,
                       const std::vector<ScriptedPacket>& script, const FabricOptions& options,
                       Cycle stride) {
  Fabric fabric(topology, config, options);
  ScriptedRun run{std::vector<Cycle>(script.size(), kNever)};
  std::deque<PacketPlayer> players;
  for (std::size_t index = 0; index < script.size(); ++index) {
    players.emplace_back(fabric, script[index], index, run);
  }
  do {
    run.end = fabric.run(stride == kNever ? kNever : fabric.now() + stride);
    run.log += counters_line(fabric);
  } while (run.end == RunEnd::kReachedCycle);
  run.verdict = judge(fabric, run.end);
  for (const std::string& failure : run.verdict.failures) run.log += failure + "\n";
  run.trace = fabric.trace();
  for (const ChannelUse& use : run.trace.uses) {
    run.log += fmt::format("{} on {}->{}/{}: {} flits, {} to {}\n", use.packet, use.from, use.to,
                           use.vc, use.flits, use.first, use.last);
  }
  return run;
}

}  // namespace flitcube
