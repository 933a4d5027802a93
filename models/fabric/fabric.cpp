#include "models/fabric/fabric.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "models/fabric/flat_network.h"
#include "models/fabric/period_skipper.h"
#include "models/node/receivers.h"
#include "models/node/senders.h"
#include "models/pins/signal_network.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

const Config& validated(const Config& config, const FabricOptions& options) {
  validate(config);
  if (config.engine == Engine::kFast && (options.fault || !options.vcd.empty())) {
    throw InputError("the fast engine has no wires to watch or to break: use pins, rtl or cosim");
  }
  if (!(options.eject_stall >= 0 && options.eject_stall < 1)) {
    throw InputError("the chance of a stall at ejection must be at least 0 and below 1");
  }
  return config;
}

// After this long without a move, no flit or credit is on a wire.
Tick longest_delay(const Config& config) {
  return config.router.stages + 1 +
         std::max(config.link.cycles + config.link.credit_delay,
                  config.node.inject_cycles + config.node.eject_cycles);
}

}  // namespace

class Fabric::Parts {
 public:
  Parts(const Topology& wiring, const Config& settings, const FabricOptions& options)
      : topology(wiring),
        config(validated(settings, options)),
        format(topology.port_count(), config.router.vcs, config.router.flit_bytes),
        channels(config.router, topology.node_count(), topology.port_count()),
        lanes(config.router, channels.count()),
        senders(topology, config, format, channels, lanes, packets),
        receivers(config, format, options.eject_stall, lanes, packets, errors),
        tracer(topology),
        tracing_(options.trace),
        settle_ticks_(longest_delay(config)) {
    wire_loops();
    const NetworkContext context{topology, config, channels,
                                 lanes,    errors, tracing_ ? &tracer : nullptr};
    if (config.engine != Engine::kFast) {
      network = make_signal_network(context, options);
      return;
    }
    auto flat = std::make_unique<FlatNetwork>(context);
    books_ahead_ = config.skip && !tracing_ && options.eject_stall == 0;
    if (books_ahead_ && !config.router.buffers_whole_packets()) {
      skipper_.emplace(settle_ticks_, lanes, packets, senders, receivers, *flat);
    }
    network = std::move(flat);
  }

  RunEnd run(Cycle until) {
    if (skipper_) skipper_->restart();
    while (errors.empty()) {
      if (now >= until) return RunEnd::kReachedCycle;
      if (quiet()) {
        if (const auto end = step_or_jump(until)) return *end;
      } else {
        step(until);
      }
      if (skipper_ && packets.has_streams()) {
        const Counters skipped = skipper_->try_skip(next_event(until) - now);
        unstepped += skipped;
        now += skipped.skipped_cycles;
      }
    }
    return RunEnd::kFailed;
  }

  void wake_at(Cycle cycle, Workload& workload) { alarms_.push({cycle, alarms_set_++, &workload}); }

  const Topology& topology;
  const Config config;
  const PacketFormat format;
  const ChannelMap channels;
  Lanes lanes;
  PacketTable packets;
  std::vector<std::string> errors;
  Senders senders;
  Receivers receivers;
  Tracer tracer;
  std::unique_ptr<Network> network;
  Cycle now = 0;
  // What the cycles that were skipped or jumped over add.
  Counters unstepped;

 private:
  struct Alarm {
    Cycle cycle;
    std::uint64_t order;
    Workload* workload;

    bool operator>(const Alarm& other) const {
      return std::tie(cycle, order) > std::tie(other.cycle, other.order);
    }
  };

  // A packet to the node itself takes as long as one through a single router.
  void wire_loops() {
    const unsigned delay =
        config.node.inject_cycles + config.router.stages + config.node.eject_cycles;
    for (NodeId node = 0; node < channels.nodes(); ++node) {
      lanes.wire(channels.injection(node, channels.locals()),
                 {Reader::kInterface, node, 0, delay, 1});
    }
  }

  bool quiet() const { return lanes.now() > lanes.busy_until() + settle_ticks_; }

  Cycle next_event(Cycle until) const {
    return alarms_.empty() ? until : std::max(now, std::min(until, alarms_.top().cycle));
  }

  // If a cycle of a quiet fabric moves nothing, neither will any other before the next event.
  std::optional<RunEnd> step_or_jump(Cycle until) {
    if (packets.size() == 0 && alarms_.empty()) return RunEnd::kIdle;
    const Counters before = network->counters();
    step(until);
    if (!quiet()) return std::nullopt;
    if (alarms_.empty()) return packets.size() == 0 ? RunEnd::kIdle : RunEnd::kStuck;
    const Cycle gap = next_event(until) - now;
    unstepped += (network->counters() - before) * gap;
    network->idle(gap);
    now += gap;
    return std::nullopt;
  }

  void step(Cycle until) {
    receivers.step(horizon(until), now);
    receivers.for_each_arrival([this](Tag tag) { deliver(tag); });
    report_sent_transfers();
    ring_alarms();
    senders.step(horizon(until), now);
    network->step(horizon(until), now, receivers.probes(), acknowledgements_);
    receivers.probes().clear();
    for (const CircuitEvent ack : acknowledgements_) senders.acknowledge(ack.lane, ack.tick);
    acknowledgements_.clear();
    lanes.advance();
    ++now;
  }

  Tick horizon(Cycle until) const {
    const Cycle reach = books_ahead_ && !packets.has_streams() ? kWheelTicks - 1 : 1;
    return lanes.now() + static_cast<Tick>(std::min(reach, until - now));
  }

  void deliver(Tag tag) {
    Workload& owner = *packets[tag].owner;
    Delivery delivery = packets[tag].delivery;
    delivery.delivered = now;
    packets.remove(tag);
    if (tracing_) tracer.on_delivery(tag, delivery);
    owner.on_delivery(delivery);
  }

  void report_sent_transfers() {
    std::vector<Senders::Finished>& finished = senders.finished();
    if (finished.empty()) return;
    std::sort(finished.begin(), finished.end(),
              [](const auto& one, const auto& other) { return one.channel < other.channel; });
    for (const Senders::Finished& transfer : finished) transfer.owner->on_sent(transfer.label);
    finished.clear();
  }

  void ring_alarms() {
    while (!alarms_.empty() && alarms_.top().cycle <= now) {
      Workload& workload = *alarms_.top().workload;
      alarms_.pop();
      if (skipper_) skipper_->restart();
      workload.on_wake(now);
    }
  }

  bool tracing_;
  bool books_ahead_ = false;
  Tick settle_ticks_;
  std::optional<PeriodSkipper> skipper_;
  std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> alarms_;
  std::uint64_t alarms_set_ = 0;
  std::vector<CircuitEvent> acknowledgements_;
};

Fabric::Fabric(const Topology& topology, const Config& config, const FabricOptions& options)
    : parts_(std::make_unique<Parts>(topology, config, options)) {}

Fabric::~Fabric() = default;

const Topology& Fabric::topology() const { return parts_->topology; }
const Config& Fabric::config() const { return parts_->config; }
const PacketFormat& Fabric::format() const { return parts_->format; }
Cycle Fabric::now() const { return parts_->now; }

void Fabric::inject(Workload& owner, const Packet& packet) {
  parts_->senders.queue(owner, packet, now());
}

void Fabric::start(const Transfer& transfer) { parts_->senders.queue(transfer, now()); }
void Fabric::wake_at(Cycle cycle, Workload& workload) { parts_->wake_at(cycle, workload); }
RunEnd Fabric::run(Cycle until) { return parts_->run(until); }
std::uint64_t Fabric::packets_in_flight() const { return parts_->packets.size(); }

Counters Fabric::counters() const {
  Counters counters = parts_->network->counters();
  counters += parts_->unstepped;
  counters.injection_wait_cycles = parts_->senders.counts().queued_cycles;
  return counters;
}

std::uint64_t Fabric::flits_sent(Channel channel) const {
  return parts_->network->flits_sent(channel);
}

Census Fabric::census() const {
  Census census = parts_->network->census();
  census.injected_flits = parts_->senders.counts().flits;
  census.ejected_flits = parts_->receivers.counts().flits;
  return census;
}

std::vector<Wait> Fabric::waits() const { return parts_->network->waits(); }
const Trace& Fabric::trace() const { return parts_->tracer.trace(); }
const std::vector<std::string>& Fabric::errors() const { return parts_->errors; }
std::optional<Mismatch> Fabric::mismatch() const { return parts_->network->mismatch(); }

}  // namespace flitcube
