#include "tb/workloads/send/row_courier.h"

#include <algorithm>
#include <utility>

#include "sw/topology/endpoints.h"
#include "tb/checkers/verdict_figures.h"
#include "tb/experiment/seat.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/send/send_figures.h"

namespace flitcube {
namespace {

// A split send keeps this many packets queued, beyond what its route can hold, so that a gigabyte
// in small packets costs no memory.
constexpr std::uint64_t kQueuedPieces = 1024;
// A packet's label is its row's index, and below that the number of its route.
constexpr unsigned kPartBits = 21;

}  // namespace

RowCourier::RowCourier(Seat& seat, const SendSpec& spec, Listener on_arrival)
    : seat_(seat),
      fabric_(seat.fabric()),
      on_arrival_(std::move(on_arrival)),
      routes_(seat),
      listed_rows_(spec.listed_rows) {
  const RouterConfig& router = fabric_.config().router;
  if (router.vnets > 1) latency_by_vnet_.resize(router.vnets);
  if (!spec.check_routes) return;
  dependencies_.assign(router.vnets, ChannelDependencies(fabric_.topology(), router.vcs,
                                                         router.ports == Ports::kOne));
}

const PacketRow& RowCourier::add(PacketRow row) {
  bytes_ += row.bytes;
  if (rows_ < listed_rows_) sent_.listed.push_back({row.source, row.target});
  return sends_[rows_++].row = std::move(row);
}

void RowCourier::create(std::uint64_t index, Cycle cycle) {
  sends_.at(index).created = cycle;
  if (index < listed_rows_) sent_.listed[index].created = cycle;
}

void RowCourier::choose_routes(std::uint64_t index, Send& send) {
  const PacketRow& row = send.row;
  if (row.targets.empty()) {
    send.first = {{row.target, routes_.route_of(row, index)}};
  } else {
    for (Branch& branch : routes_.merged_branches_of(row, index)) {
      send.further.push_back({std::move(branch)});
    }
    send.first = std::move(send.further.front());
    send.further.erase(send.further.begin());
  }
  if (!row.route) sent_.used_routing = true;
  if (index < listed_rows_) {
    SentPacket& listed = sent_.listed[index];
    listed.target = send.first.target;
    listed.hops = hops_between_routers(fabric_.topology(), row.source, listed.target,
                                       send.first.route.size());
    listed.targets = row.targets.size();
    listed.routes = row.targets.empty() ? 0 : send.parts();
  }
  for (std::size_t number = 0; !dependencies_.empty() && number < send.parts(); ++number) {
    // Only the escape channels of an adaptive route count, and those are in dimension order.
    const Route& route = send.part(number).route;
    if (PacketFormat::is_adaptive(route)) continue;
    dependencies_[row.vnet.value_or(seat_.entry.vnet)].add(row.source, route);
  }
}

void RowCourier::launch(std::uint64_t index) {
  Send& send = sends_.at(index);
  choose_routes(index, send);
  for (std::size_t number = 0; number < send.parts(); ++number) {
    Part& part = send.part(number);
    part.unsent_flits = fabric_.format().payload_flits(send.row.bytes);
    const std::uint64_t flits_on_route =
        (part.route.size() + 2) * fabric_.config().router.buffer_flits;
    const std::uint64_t window =
        send.packets_under_way + divide_rounding_up<std::uint64_t>(kQueuedPieces, send.parts()) +
        flits_on_route / std::max(piece_flits(fabric_, send.row, part.route), 1U);
    do {
      inject_piece(index, send, number);
    } while (part.unsent_flits > 0 && send.packets_under_way < window);
  }
}

void RowCourier::inject_piece(std::uint64_t index, Send& send, std::size_t number) {
  Part& part = send.part(number);
  const std::uint32_t flits =
      std::min(part.unsent_flits, piece_flits(fabric_, send.row, part.route));
  part.unsent_flits -= flits;
  ++send.packets_under_way;
  Packet packet{send.row.source, part.target, part.route, flits, index << kPartBits | number};
  packet.account = seat_.account();
  packet.vnet = send.row.vnet;
  fabric_.inject(*this, packet);
}

void RowCourier::on_delivery(const Delivery& delivery) {
  if (!delivery.is_last) return;
  const std::uint64_t index = delivery.label >> kPartBits;
  const std::size_t number = delivery.label % (1U << kPartBits);
  Send& send = sends_.at(index);
  --send.packets_under_way;
  if (send.part(number).unsent_flits > 0) {
    inject_piece(index, send, number);
  } else if (send.packets_under_way == 0) {
    complete(index, delivery);
  }
}

void RowCourier::complete(std::uint64_t index, const Delivery& last) {
  const auto entry = sends_.extract(index);
  const Send& send = entry.mapped();
  const Cycle now = last.delivered - seat_.entry.at;
  if (index < listed_rows_) {
    SentPacket& listed = sent_.listed[index];
    std::tie(listed.target, listed.hops, listed.delivered) = std::tie(last.target, last.hops, now);
  }
  latency_.add(0, now - send.created);
  if (!latency_by_vnet_.empty()) {
    latency_by_vnet_[send.row.vnet.value_or(seat_.entry.vnet)].add(0, now - send.created);
  }
  on_arrival_(index, send.row, last);
}

void RowCourier::give_up() {
  for (auto& [index, send] : sends_) {
    if (send.packets_under_way == 0) choose_routes(index, send);
  }
  sends_ = Sends();
}

void RowCourier::report_rows(Cycle last_cycle, Results& results) {
  using namespace figures;
  const Cycle end = std::max(seat_.stage.last_cycle, seat_.entry.at) - seat_.entry.at;
  const Cycle cycles = seat_.stage.end == RunEnd::kIdle ? last_cycle : end;
  results.set(kRouting, seat_.needs.routing).set(kCycles, cycles);
  results.set(kSeconds, fabric_.config().seconds(cycles));
  results.set(kRowCount, rows_).set(kDelivered, latency_.batches.count());
  results.set(kPayload, bytes_).set(kWaits, 0);
  results.set(
      kRowLatency,
      latency_.summary().set(kMean, latency_.batches.mean()).set(kMax, latency_.histogram.max()));
  report_vnets(latency_by_vnet_, results);
  results.attach(std::move(sent_));
  if (dependencies_.empty()) return;
  std::vector<Channel> cycle;
  for (const ChannelDependencies& graph : dependencies_) cycle = graph.cycle().value_or(cycle);
  const std::string fault = report_dependencies(fabric_.topology(), cycle, results);
  if (!fault.empty()) results.fail(fault);
}

}  // namespace flitcube
