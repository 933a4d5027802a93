#include "tb/workloads/traffic/traffic.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/config/settings.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/experiment/seat.h"
#include "tb/results/run_figures.h"
#include "tb/workloads/traffic/generator.h"
#include "tb/workloads/traffic/saturation_bound.h"

namespace flitcube {
namespace {

double rate_in_flits(double rate_bytes, double bytes_a_flit) {
  if (bytes_a_flit <= 0) {
    throw InputError(
        "a rate in bytes needs payload, but the packets are all header; lengthen them");
  }
  const double rate = rate_bytes / bytes_a_flit;
  if (rate <= kMaxTrafficRate) return rate;
  throw InputError(
      fmt::format("the rate in bytes comes to {:.4g} flits a cycle, past the limit of {}", rate,
                  kMaxTrafficRate));
}

// Weighted by length, since a long packet weighs on more cycles.
double typical_flits(const std::vector<PacketKind>& kinds) {
  double flits = 0;
  double squares = 0;
  for (const PacketKind& kind : kinds) {
    for (const double length : {kind.flits, kind.reply_flits}) {
      flits += kind.weight * length;
      squares += kind.weight * length * length;
    }
  }
  return squares / flits;
}

double burst_cycles(const TrafficSpec& spec) {
  if (const auto& burst = spec.burst) {
    return 2 * burst->off_cycles * burst->off_cycles / (burst->on_cycles + burst->off_cycles);
  }
  Cycle period = 0;
  for (const Flow& flow : spec.flows.value_or(std::vector<Flow>())) {
    if (flow.period != kNever) period = std::max(period, flow.period);
  }
  return static_cast<double>(period);
}

void require_plain_multicasts(const TrafficSpec& spec, NodeId targets) {
  if (spec.fanout > targets) {
    throw InputError(fmt::format("a fanout of {} needs so many targets, and there are {}",
                                 spec.fanout, targets));
  }
  if (std::ranges::any_of(spec.kinds, &PacketKind::reply_flits) || spec.flows ||
      !spec.absent.empty() || spec.replies_go_first || !spec.counts_queueing) {
    throw InputError("multicast traffic draws its own targets, and they do not answer");
  }
}

class Traffic final : public Workload {
 public:
  explicit Traffic(TrafficSpec spec) : spec_(std::move(spec)) {}

  void declare(Needs& needs) const override {
    needs = {
        .routing = spec_.routing, .vc_class = spec_.vc_class, .nodes = spec_.on, .job = spec_.job};
    if (const auto vnet = spec_.reply_vnet) needs.further_vnets = [vnet] { return 1U << *vnet; };
    if (spec_.targets.empty()) return;
    needs.pairs = [this](const Experiment&, const std::vector<NodeId>& sources,
                         const Needs::PairVisitor& visit) {
      const bool has_replies = std::ranges::any_of(spec_.kinds, &PacketKind::reply_flits);
      for (const NodeId source : sources) {
        for (const NodeId target : spec_.targets) {
          visit(source, target);
          if (has_replies) visit(target, source);
        }
      }
    };
  }

  void start(Scope& scope) override {
    Seat& seat = Seat::of(scope);
    const Fabric& fabric = seat.fabric();
    static_cast<Load&>(spec_) = seat.entry.load.value();
    spec_.routing = seat.needs.routing;
    spec_.vc_class = seat.needs.vc_class;
    spec_.vnet = seat.entry.vnet;
    require_vnet(fabric.config().router, spec_.reply_vnet.value_or(0));
    spec_.route_memo = seat.stage.experiment.route_memo;
    if (!spec_.job.empty()) spec_.on = seat.site_of(spec_.job).nodes();
    const MeanSize size = spec_.flows ? MeanSize{1, 0} : mean_size(fabric, spec_);
    if (spec_.rate_bytes)
      spec_.rate = rate_in_flits(*spec_.rate_bytes, size.payload_bytes / size.flits);
    if (spec_.outstanding > 0) spec_.rate = 0;

    const Sources senders(fabric.topology(), spec_);
    if (std::uint64_t{senders.count()} * spec_.outstanding > Meter::kBacklogPackets) {
      throw InputError(fmt::format("a closed loop has at most {} requests outstanding in all",
                                   with_commas(Meter::kBacklogPackets)));
    }
    if (spec_.fanout > 1) require_plain_multicasts(spec_, senders.target_count());
    seat.meter().expect(
        {.senders = senders.count(),
         .sources = senders.ranks(),
         .queues = fabric.config().router.local_channels(fabric.topology().port_count()),
         .rate = spec_.rate,
         .bound = seat.entry.is_backdrop ? std::nullopt : saturation_bound(fabric, spec_),
         .packet_flits = typical_flits(spec_.kinds),
         .bytes_a_flit = size.payload_bytes / size.flits,
         .burst_cycles = burst_cycles(spec_),
         .has_bursts = spec_.burst.has_value(),
         .is_closed_loop = spec_.outstanding > 0});
    generator_.emplace(seat, spec_, size.flits);
  }

  void report(Results& results) const override {
    results.set(figures::kRouting, spec_.own_routing ? "booksim" : spec_.routing);
  }

 private:
  TrafficSpec spec_;
  std::optional<TrafficGenerator> generator_;
};

ExpectedWork expected_work(const TrafficSpec& spec, double rate, const Experiment& experiment) {
  constexpr double kRoundTripCycles = 50;
  const double flits = mean_flits(spec.kinds);
  const RouterConfig& router = experiment.config.router;
  if (spec.rate_bytes && rate == 0) rate = *spec.rate_bytes / router.flit_bytes;
  if (spec.outstanding != 0) rate = spec.outstanding * flits / kRoundTripCycles;
  const auto job = std::ranges::find(experiment.jobs, spec.job, &Tenant::name);
  const std::size_t senders = job != experiment.jobs.end() ? job->place.nodes.size()
                              : spec.on.empty()            ? experiment.network->endpoint_count()
                                                           : spec.on.size();
  const double all = std::min(rate, 1.0) * static_cast<double>(senders);
  return {all, flits > 0 ? all / flits : 0};
}

}  // namespace

NamedWorkload traffic_workload(std::string name, TrafficSpec spec) {
  spec.has_known_ways = spec.fanout <= 1 && spec.routing != kAdaptiveRouting;
  const auto shared = std::make_shared<const TrafficSpec>(std::move(spec));
  return {.name = std::move(name),
          .make = [shared] { return std::make_unique<Traffic>(*shared); },
          .load = *shared,
          .expected =
              [shared](const Experiment& experiment, const NamedWorkload& self) {
                return expected_work(*shared, self.load.value_or(Load{}).rate, experiment);
              }};
}

}  // namespace flitcube
