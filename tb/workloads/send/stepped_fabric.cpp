#include "tb/workloads/send/stepped_fabric.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "models/node/agenda.h"
#include "sw/topology/endpoints.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/send/row_courier.h"

namespace flitcube {
namespace {

Experiment with_one_workload(Experiment experiment, const Context& context) {
  experiment.options.context = &context;
  experiment.add({"messages", [] { return std::make_unique<Workload>(); }});
  return experiment;
}

}  // namespace

class SteppedFabric::Parts {
 public:
  Parts(Experiment settings, const Context& context)
      : experiment(with_one_workload(std::move(settings), context)) {
    stage.routes.emplace(experiment, std::vector{&seat.needs}, std::vector<Scope*>{&seat}, context);
    routes.emplace(seat);
    courier.emplace(seat, SendSpec{.listed_rows = 0},
                    [this](std::uint64_t id, const PacketRow& row, const Delivery& last) {
                      arrivals.push_back({id, row.source, row.target, row.bytes, last.hops,
                                          row.cycle, last.delivered});
                    });
  }

  const Experiment experiment;
  Stage stage{experiment, experiment.options};
  Seat seat{stage, experiment.workloads[0], 0, Window::Watch::kNothing};
  Agenda agenda{stage.fabric};
  std::optional<RowRoutes> routes;
  std::optional<RowCourier> courier;
  std::vector<ArrivedMessage> arrivals;
};

SteppedFabric::SteppedFabric(Experiment experiment, const Context& context)
    : parts_(std::make_unique<Parts>(std::move(experiment), context)) {}

SteppedFabric::~SteppedFabric() = default;

Cycle SteppedFabric::now() const { return parts_->stage.fabric.now(); }
std::uint64_t SteppedFabric::messages_in_flight() const {
  return parts_->courier.value().open_rows();
}
Counters SteppedFabric::counters() const { return parts_->stage.fabric.counters(); }

std::uint64_t SteppedFabric::send(NodeId source, NodeId target, ByteCount bytes,
                                  std::uint8_t vnet) {
  const Fabric& fabric = parts_->stage.fabric;
  require_endpoint(fabric.topology(), source);
  require_endpoint(fabric.topology(), target);
  if (bytes > kMaxImageBytes) throw InputError("a message has at most 1 GiB");
  RowCourier& courier = parts_->courier.value();
  const std::uint64_t id = courier.rows();
  PacketRow row{.cycle = now(), .source = source, .target = target, .bytes = bytes, .vnet = vnet};
  // What cannot be sent is refused now, and not in the middle of a cycle.
  piece_flits(fabric, row, parts_->routes.value().route_of(row, id));
  courier.add(std::move(row));
  courier.create(id, now());
  parts_->agenda.after(fabric.config().node.startup_cycles, [&courier, id] { courier.launch(id); });
  return id;
}

void SteppedFabric::advance(std::optional<Cycle> cycles) {
  Fabric& fabric = parts_->stage.fabric;
  if (cycles == 0) return;
  if (cycles > kMaxCycle - std::min(now(), kMaxCycle)) {
    throw InputError(fmt::format("a fabric runs for at most {} cycles", kMaxCycle));
  }
  // An idle fabric would stop its clock.
  if (cycles) parts_->agenda.after(*cycles - 1, [] {});
  const RunEnd end = fabric.run(cycles ? now() + *cycles : kNever);
  if (end != RunEnd::kStuck && end != RunEnd::kFailed) return;
  throw std::runtime_error(judge(fabric, end).failures.at(0));
}

std::vector<ArrivedMessage> SteppedFabric::take_arrivals() {
  return std::exchange(parts_->arrivals, {});
}

}  // namespace flitcube
