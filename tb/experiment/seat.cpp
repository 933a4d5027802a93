#include "tb/experiment/seat.h"

#include <algorithm>

#include "models/config/timing.h"
#include "models/fabric/residents.h"
#include "sw/topology/endpoints.h"
#include "tb/checkers/verdict_figures.h"
#include "tb/experiment/routing_for.h"
#include "tb/measure/load_figures.h"

namespace flitcube {
namespace {

void report_firmware(Fabric& fabric, Account account, Results& results) {
  using namespace figures;
  const auto& all = fabric.residents().firmware_work;
  const auto own = all.find(account);
  if (own == all.end()) return;
  const bool is_ideal = fabric.config().node.core == CoreKind::kIdeal;
  results.set(kCore, is_ideal ? "ideal" : "rv32");
  if (is_ideal) return;
  FirmwareWork busiest;
  for (const auto& [node, work] : own->second) {
    if (work.cycles > busiest.cycles) busiest = work;
  }
  results.group(kFirmware, kFirmware.key)
      .set(kInstructions, busiest.instructions)
      .set(kAwakeCycles, busiest.cycles);
}

}  // namespace

std::uint64_t stream_named(std::string_view name) {
  std::uint64_t stream = name.size();
  for (const unsigned char letter : name) stream = scramble(stream + letter);
  return stream;
}

Stage::Stage(const Experiment& its_experiment, const FabricOptions& options)
    : experiment(its_experiment), fabric(*experiment.network, experiment.config, options) {
  for (const Tenant& job : experiment.jobs) sites.emplace(job.name, job.place.nodes);
  has_finite_workloads = std::ranges::any_of(
      experiment.workloads, [](const NamedWorkload& workload) { return !workload.load; });
}

Seat::Seat(Stage& its_stage, const NamedWorkload& its_entry, Account account, Window::Watch watch)
    : stage(its_stage),
      entry(its_entry),
      account_(account),
      watch_(watch),
      random_(stage.experiment.config.seed, stream_named(entry.name)) {
  workload->declare(needs);
  if (entry.load) meter();
}

std::unique_ptr<Routing> Seat::routing(std::optional<std::uint8_t> vnet) const {
  return routing_for(stage.fabric, needs.routing, stage.experiment.route_memo, needs.vc_class,
                     vnet.value_or(entry.vnet));
}

std::vector<Branch> Seat::multicast_routes(NodeId source, std::vector<Branch> direct,
                                           std::uint32_t payload_flits,
                                           std::optional<std::uint8_t> vnet, bool may_split,
                                           std::size_t most_hops) {
  Multicaster* const multicaster =
      direct.size() > 1 ? stage.routes.value().multicaster(vnet.value_or(entry.vnet)) : nullptr;
  if (multicaster == nullptr) return direct;
  const Config& config = stage.fabric.config();
  const PacketFormat& format = stage.fabric.format();
  const std::uint32_t limit = config.packet_limit_flits();
  const std::uint32_t flits = std::min(payload_flits + 1, limit);
  // Each piece of a split payload has the whole header.
  const std::size_t header_flits = std::max(limit - flits + 1, may_split ? limit / 4 : 1);
  return multicaster->merge(
      source, std::move(direct),
      {.hop_cycles =
           unloaded_latency(config, format, 2, flits) - unloaded_latency(config, format, 1, flits),
       .busy_cycles = payload_flits + 1,
       .most_hops = std::min(most_hops, header_flits * format.fields_per_flit() - 1),
       .takes_new_turns = !entry.load});
}

Meter& Seat::meter() {
  if (meter_) return *meter_;
  const Load load = entry.load.value_or(Load{.warmup = 0, .cycles = kMaxCycle});
  meter_.emplace(stage.fabric, stage.unloaded, load,
                 entry.at + stage.fabric.config().node.startup_cycles, stage.has_finite_workloads);
  const NodeId nodes = stage.fabric.topology().endpoint_count();
  const auto senders = static_cast<NodeId>(needs.job.empty() ? needs.nodes.size()
                                                             : site_of(needs.job).nodes().size());
  if (!entry.is_backdrop) meter_->expect({senders > 0 ? senders : nodes, nodes, 1, load.rate});
  stage.meters.push_back(&*meter_);
  window_.emplace(stage.fabric, *meter_, stage.meters, watch_);
  return *meter_;
}

void Seat::wake_at(Cycle cycle) {
  ++awaited_;
  last_wake_ = std::max({last_wake_, cycle, stage.fabric.now()});
  stage.fabric.wake_at(std::max(cycle, stage.fabric.now()), *this);
}

void Seat::on_wake(Cycle now) {
  started = std::min(started, now);
  if (!entry.load || meter().wants_load(now)) workload->on_wake(now);
  --awaited_;
  check_for_end();
}

void Seat::check_for_end() {
  if (entry.load || started == kNever || ended != kNever || awaited_ > 0 || !workload->done())
    return;
  ended = stage.fabric.now();
  if (meter_) meter_->close(ended + 1, kNever);
  stage.on_end(*this);
}

const Route& Seat::route_between(NodeId source, NodeId target) {
  const Topology& topology = stage.fabric.topology();
  require_endpoint(topology, source);
  require_endpoint(topology, target);
  if (!routing_) routing_ = routing();
  const LinkSpread& spread = spread_ ? *spread_ : spread_.emplace(topology);
  route_.clear();
  routing_->append_route(source, target, random_, route_);
  if (const unsigned ways = spread.ways(source, route_); ways > 1) {
    spread.take(random_.below(ways), source, route_);
  }
  return route_;
}

void Seat::send(NodeId source, NodeId target, std::uint32_t payload_flits, std::uint64_t label) {
  send({source, target, route_between(source, target), payload_flits, label});
}

void Seat::multicast(NodeId source, std::span<const NodeId> targets, std::uint32_t payload_flits,
                     std::uint64_t label) {
  std::vector<Branch> direct;
  for (const NodeId target : targets) direct.push_back({target, route_between(source, target)});
  std::ranges::sort(direct, {}, &Branch::target);
  if (std::ranges::adjacent_find(direct, {}, &Branch::target) != direct.end()) {
    throw InputError("a multicast names each of its targets once");
  }
  for (const Branch& branch :
       multicast_routes(source, std::move(direct), payload_flits, {}, false)) {
    send({source, branch.target, branch.route, payload_flits, label});
  }
}

void Seat::send(const Packet& packet) {
  require_endpoint(stage.fabric.topology(), packet.source);
  if (!meter().wants_load(stage.fabric.now())) return;
  ++awaited_;
  stage.fabric.config().node.startup_cycles == 0 ? inject(packet) : starter_.add(packet);
}

void Seat::Starter::add(const Packet& packet) {
  waiting_.emplace_back(packet, Route(packet.route.begin(), packet.route.end()));
  Fabric& fabric = seat_.fabric();
  fabric.wake_at(fabric.now() + fabric.config().node.startup_cycles, *this);
}

void Seat::Starter::on_wake(Cycle /*now*/) {
  auto& [packet, route] = waiting_.front();
  packet.route = route;
  seat_.inject(packet);
  waiting_.pop_front();
}

void Seat::inject(Packet packet) {
  Fabric& on = stage.fabric;
  Meter& tally = meter();
  packet.account = account_;
  packet.waited = 0;
  packet.vnet = packet.vnet.value_or(entry.vnet);
  const bool is_measured = tally.in_window(on.now());
  if (is_measured) {
    const std::size_t hops =
        PacketFormat::fields_of(hops_in_header(on.topology(), packet.source, packet.route));
    tally.on_offered(packet, packet.source, on.format().header_flits(hops) + packet.payload_flits,
                     packet.payload_flits * on.format().flit_bytes());
  }
  // A finite workload is bounded by itself, and must lose nothing.
  Meter::Queue& queue = tally.queue(packet.source, 0);
  if (!entry.load) ++queue.backlog;
  if (entry.load && (tally.is_stopped() || !tally.admits(queue, [] { return 0; }))) return;
  on.inject(*this, packet);
  tally.on_sent(packet, is_measured, true);
}

void Seat::on_delivery(const Delivery& delivery) {
  if (meter().is_stopped()) return;
  if (!delivery.is_copy) measure(delivery);
  workload->on_delivery(delivery);
  if (!delivery.is_last) return;
  --awaited_;
  check_for_end();
}

void Seat::measure(const Delivery& delivery) {
  Meter& tally = meter();
  const PacketFormat& format = stage.fabric.format();
  const unsigned plug = stage.fabric.topology().has_router(delivery.target) ? 0 : 1;
  const std::uint32_t fields = delivery.is_adaptive ? 0 : delivery.hops + plug;
  const std::uint32_t header = std::min(delivery.flits, format.header_flits(fields));
  tally.on_delivery(delivery, delivery.source, (delivery.flits - header) * format.flit_bytes());
  Meter::Queue& queue = tally.queue(delivery.source, 0);
  const bool is_measured = tally.in_window(delivery.created);
  if (is_measured) {
    tally.measure(delivery, tally.stretch_at(delivery.created), delivery.created, queue);
  }
  tally.on_done(queue, is_measured);
}

void Seat::require_no_blocking(Results& results) const {
  if (stage.fabric.config().router.ports != Ports::kAll || stage.routes.value().has_company(entry))
    return;
  Verdict verdict{stage.fabric.counters(account_)};
  flitcube::require_no_blocking(verdict);
  if (!verdict.ok()) results.fail(verdict.failures.front());
}

Results Seat::judged_results(const Verdict& verdict) {
  using namespace figures;
  Results results;
  if (window_) {
    const Tally& tally = meter().tally();
    const bool knows_losses = stage.end == RunEnd::kIdle && !meter().is_stopped();
    if (!entry.load) meter().close(stage.last_cycle, kNever);
    window_->report(results, stage.last_cycle, knows_losses ? tally.sent - tally.deliveries : 0,
                    verdict.ok());
    results.set(kCycles, cycles());
  }
  workload->report(results);
  if (results.find(kCycles) == nullptr) results.set(kCycles, cycles());
  if (!entry.load && ended == kNever && verdict.ok() && results.ok()) {
    results.fail(entry.name + " did not finish");
  }
  report_firmware(stage.fabric, account_, results);
  report_verdict(verdict, results);
  if (routing_) results.set(kRouting, needs.routing);
  return results;
}

}  // namespace flitcube
