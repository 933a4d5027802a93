#include "models/fabric/fabric.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "models/fabric/alarms.h"
#include "models/fabric/network.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// A step takes from tens of nanoseconds to some milliseconds.
constexpr unsigned kStepsBetweenAsking = 8;

const Config& validated(const Topology& topology, const Config& config,
                        const FabricOptions& options) {
  require_buildable(topology, config);
  if (!(options.eject_stall >= 0 && options.eject_stall < 1)) {
    throw InputError("the chance of a stall at ejection must be at least 0 and below 1");
  }
  if (options.port_timeout == 0 || options.port_timeout > kMaxPortTimeout) {
    throw InputError("the timeout of a port must be from 1 to 1,000,000 cycles");
  }
  if (options.accounts == 0 || options.accounts - 1 > std::numeric_limits<Account>::max()) {
    throw InputError("a fabric has from 1 to 65,536 accounts");
  }
  return config;
}

void add_waits(ChannelActivity& total, const ChannelActivity& more, Cycle times) {
  total.blocked_cycles += more.blocked_cycles * times;
  total.starved_cycles += more.starved_cycles * times;
  total.blocked_on += more.blocked_on * times;
  total.starved_on += more.starved_on * times;
}

}  // namespace

void require_buildable(const Topology& topology, const Config& config) {
  validate(config);
  if (const PacketFormat format = config.router.packet_format(topology.port_count());
      format.fields_per_flit() == 0) {
    throw InputError(fmt::format(
        "with {} ports, one hop of a header takes {} bits: set router.flit_bytes to 2 or more",
        format.ports(), format.field_bits()));
  }
  if (topology.routes_take_classes() && config.router.vcs < 2) {
    throw InputError("the routes of the " + topology.name() +
                     " take two classes of virtual channel: set router.vcs to 2 or more");
  }
}

class Fabric::Parts {
 public:
  Parts(const Topology& wiring, const Config& settings, FabricOptions wishes,
        const NetworkMaker& maker)
      : topology(wiring),
        config(validated(wiring, settings, wishes)),
        options(std::move(wishes)),
        tracer(topology, options.trace_pins),
        scoreboard(topology, config, errors, options.trace ? &tracer : nullptr, options),
        network(maker.make({topology, config, options, scoreboard, residents, errors,
                            options.trace ? &tracer : nullptr})) {}

  RunEnd run(Cycle until) {
    if (is_audited) throw InputError("a fabric cannot run after its audit");
    network->on_interruption();
    for (unsigned steps = 1; errors.empty(); ++steps) {
      if (now >= until) return RunEnd::kReachedCycle;
      if (steps % kStepsBetweenAsking == 0) options.context->stop_if_cancelled();
      if (!network->is_quiet()) {
        step(until);
      } else if (const auto end = step_or_jump(until)) {
        return *end;
      }
      now += network->skip(next_event(until) - now);
    }
    return RunEnd::kFailed;
  }

  const Topology& topology;
  const Config config;
  const FabricOptions options;
  std::vector<std::string> errors;
  Tracer tracer;
  Scoreboard scoreboard;
  Residents residents{topology.node_count()};
  Alarms alarms;
  std::unique_ptr<Network> network;
  Cycle now = 0;
  bool is_audited = false;
  bool counts_activity = false;
  // What the cycles that were jumped over add: flits in a deadlock go on waiting.
  std::vector<Counters> jumped{options.accounts};
  Activity jumped_activity;

 private:
  Cycle next_event(Cycle until) const {
    return alarms.empty() ? until : std::max(now, std::min(until, alarms.next()));
  }

  // If a cycle of a quiet fabric moves nothing, neither will any other before the next event.
  std::optional<RunEnd> step_or_jump(Cycle until) {
    const bool may_wait = scoreboard.packets() != 0;
    if (!may_wait && alarms.empty()) return RunEnd::kIdle;
    const std::vector<Counters> before = may_wait ? network->shares() : std::vector<Counters>{};
    const Activity activity_before = may_wait && counts_activity ? network->activity() : Activity{};
    step(until);
    if (!network->is_quiet()) return std::nullopt;
    if (alarms.empty()) return scoreboard.packets() == 0 ? RunEnd::kIdle : RunEnd::kStuck;
    const Cycle gap = next_event(until) - now;
    if (may_wait) repeat_waits(before, gap);
    if (!activity_before.empty()) repeat_waits(activity_before, gap);
    network->idle(gap);
    now += gap;
    return std::nullopt;
  }

  void repeat_waits(const std::vector<Counters>& before, Cycle times) {
    const std::vector<Counters> after = network->shares();
    for (std::size_t account = 0; account < after.size(); ++account) {
      jumped[account] += (after[account] - before[account]) * times;
    }
  }

  void repeat_waits(const Activity& before, Cycle times) {
    const Activity after = network->activity();
    jumped_activity.resize(after.size());
    for (std::size_t index = 0; index < after.size(); ++index) {
      add_waits(jumped_activity[index], after[index] - before[index], times);
    }
  }

  void step(Cycle until) {
    network->receive(now, until);
    residents.announce_sent();
    while (!alarms.empty() && alarms.next() <= now) {
      network->on_interruption();
      alarms.take().on_wake(now);
    }
    network->send(now, until);
    ++now;
  }
};

Fabric::Fabric(const Topology& topology, const Config& config, const FabricOptions& options,
               const NetworkMaker& maker)
    : parts_(std::make_unique<Parts>(topology, config, options, maker)) {
  if (options.activity) count_activity();
}

Fabric::~Fabric() = default;

const Topology& Fabric::topology() const { return parts_->topology; }
const Config& Fabric::config() const { return parts_->config; }
const FabricOptions& Fabric::options() const { return parts_->options; }
const PacketFormat& Fabric::format() const { return parts_->scoreboard.format(); }
Cycle Fabric::now() const { return parts_->now; }

void Fabric::inject(Workload& owner, const Packet& packet) {
  parts_->network->enqueue(parts_->scoreboard.add(owner, packet, now()));
}

Residents& Fabric::residents() { return parts_->residents; }

void Fabric::start(const Transfer& transfer) {
  parts_->network->enqueue(parts_->scoreboard.add(transfer, now()));
}

void Fabric::fail(std::string sentence) {
  if (parts_->errors.empty()) parts_->errors.push_back(std::move(sentence));
}

void Fabric::discard_queued() { parts_->network->discard_queued(); }
AlarmId Fabric::set_alarm(Cycle cycle, Workload& workload) {
  return parts_->alarms.set(cycle, workload);
}
void Fabric::wake_last(Cycle cycle, Workload& workload, Account account) {
  parts_->alarms.set(cycle, workload, 1 + account);
}
void Fabric::cancel_alarm(AlarmId alarm) { parts_->alarms.cancel(alarm); }
RunEnd Fabric::run(Cycle until) { return parts_->run(until); }

void Fabric::audit() {
  if (packets_in_flight() != 0 || (now() != 0 && !parts_->network->is_quiet())) {
    throw InputError("only a fabric that has run until it is idle can be audited");
  }
  if (!std::exchange(parts_->is_audited, true)) parts_->network->audit(now());
}

std::uint64_t Fabric::packets_in_flight() const { return parts_->scoreboard.packets(); }
std::uint64_t Fabric::packets_in_flight(Account account) const {
  return parts_->scoreboard.balance(account).packets;
}

std::span<const Receipt> Fabric::receipts(NodeId source, unsigned vnet) const {
  return parts_->scoreboard.receipts().known_to(source, vnet, now());
}

SendQueue Fabric::send_queue(Channel first_hop, unsigned vnet) const {
  return parts_->scoreboard.send_queue(first_hop, vnet, now());
}

Counters Fabric::counters() const {
  Counters counters = parts_->network->counters();
  for (unsigned account = 0; account < options().accounts; ++account) {
    counters += parts_->jumped[account];
    counters.injection_wait_cycles += parts_->scoreboard.balance(account).queued_cycles;
  }
  return counters;
}

Counters Fabric::counters(Account account) const {
  const std::uint64_t queued_cycles = parts_->scoreboard.balance(account).queued_cycles;
  Counters counters = parts_->network->shares()[account];
  counters += parts_->jumped[account];
  counters.injection_wait_cycles = queued_cycles;
  return counters;
}

std::uint64_t Fabric::flits_sent(Channel channel) const {
  return parts_->network->flits_sent(channel);
}

void Fabric::count_activity() {
  if (!std::exchange(parts_->counts_activity, true)) parts_->network->count_activity();
}

Activity Fabric::activity() const {
  if (!parts_->counts_activity) return {};
  Activity activity = parts_->network->activity();
  for (std::size_t index = 0; index < parts_->jumped_activity.size(); ++index) {
    add_waits(activity[index], parts_->jumped_activity[index], 1);
  }
  return activity;
}

Census Fabric::census() const {
  Census census = parts_->network->census();
  census.injected_flits = parts_->scoreboard.totals.flits_sent;
  census.ejected_flits = parts_->scoreboard.totals.flits_received;
  return census;
}

std::vector<Wait> Fabric::waits() const { return parts_->network->waits(); }

const Trace& Fabric::trace() const {
  parts_->tracer.take_stock([&](Tag tag) { return parts_->scoreboard.find(tag); });
  return parts_->tracer.trace();
}

const std::vector<std::string>& Fabric::errors() const { return parts_->errors; }
std::optional<Mismatch> Fabric::mismatch() const { return parts_->network->mismatch(); }

}  // namespace flitcube
