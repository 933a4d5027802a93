#include "tb/workloads/send/sender.h"

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"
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
constexpr Cycle kLastCycle = 1000 * kMaxCycle;

}  // namespace

PacketSender::PacketSender(Seat& seat, PacketRows& rows, RowRoutes routes, const SendSpec& spec)
    : seat_(seat),
      fabric_(seat.fabric()),
      origin_(seat.entry.at),
      rows_(rows),
      routes_(std::move(routes)),
      disorder_(rows.disorder()),
      listed_rows_(spec.listed_rows) {
  const RouterConfig& router = fabric_.config().router;
  if (router.vnets > 1) latency_by_vnet_.resize(router.vnets);
  if (!spec.check_routes) return;
  dependencies_.assign(router.vnets, ChannelDependencies(fabric_.topology(), router.vcs,
                                                         router.ports == Ports::kOne));
}

void PacketSender::on_wake(Cycle now) {
  now -= origin_;
  if (now >= next_wake_) next_wake_ = kNever;
  read_rows_due_by(now);
  while (!due_.empty() && due_.top().first <= now) {
    launch(due_.top().second);
    due_.pop();
  }
  ask_to_be_woken();
}

void PacketSender::on_delivery(const Delivery& delivery) {
  if (!delivery.is_last) return;
  const std::uint64_t index = delivery.label >> kPartBits;
  const std::size_t number = delivery.label % (1U << kPartBits);
  Send& send = sends_.at(index);
  --send.packets_under_way;
  if (send.part(number).unsent_flits > 0) {
    inject_piece(index, send, number);
  } else if (send.packets_under_way == 0) {
    if (index < listed_rows_) {
      sent_.listed[index].target = delivery.target;
      sent_.listed[index].hops = delivery.hops;
    }
    complete(index, delivery.delivered - origin_);
    if (done()) seat_.check_for_end();
  }
}

void PacketSender::finish(Results& results) {
  using namespace figures;
  // The rows that a deadlock held back still have their routes listed and checked.
  do {
    for (auto& [index, send] : sends_) {
      if (send.packets_under_way == 0) choose_routes(index, send);
    }
    sends_ = Sends();
  } while (read_row());
  rows_.report(results);
  const Cycle end = std::max(seat_.stage.last_cycle, origin_) - origin_;
  const Cycle cycles = seat_.stage.end == RunEnd::kIdle ? last_delivery_ : end;
  results.set(kRouting, seat_.needs.routing).set(kCycles, cycles);
  results.set(kSeconds, fabric_.config().seconds(cycles));
  results.set(kRowCount, rows_read_).set(kDelivered, latency_.batches.count());
  results.set(kPayload, bytes_).set(kWaits, waits_);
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

bool PacketSender::read_row() {
  if (unread_from_ == kNever) return false;
  std::optional<PacketRow> next = rows_.next();
  if (!next) {
    unread_from_ = kNever;
    return false;
  }
  const std::uint64_t index = rows_read_++;
  Send& send = sends_[index];
  const PacketRow& row = (send.row = std::move(*next));
  bytes_ += row.bytes;
  waits_ += row.after.size();
  unread_from_ = std::max(unread_from_, row.cycle - std::min(row.cycle, disorder_));
  if (index < listed_rows_) sent_.listed.push_back({row.source, row.target});
  if (row.waiters != 0) awaited_[row.id].unread_waiters += static_cast<std::int64_t>(row.waiters);
  for (const std::string& id : row.after) wait_for(id, index, send);
  if (send.missing == 0) schedule(index);
  return true;
}

void PacketSender::wait_for(const std::string& id, std::uint64_t index, Send& send) {
  Awaited& awaited = awaited_[id];
  --awaited.unread_waiters;
  if (awaited.delivered == kNever) {
    awaited.waiting_rows.push_back(index);
    ++send.missing;
    return;
  }
  send.released = std::max(send.released, awaited.delivered);
  if (awaited.unread_waiters == 0) awaited_.erase(id);
}

void PacketSender::read_rows_due_by(Cycle cycle) {
  while (unread_from_ <= cycle) read_row();
}

void PacketSender::schedule(std::uint64_t index) {
  Send& send = sends_.at(index);
  const PacketRow& row = send.row;
  send.created = std::max(row.cycle, (row.after.empty() ? row.cycle : send.released) + row.delay);
  if (send.created > kLastCycle) {
    throw InputError("the rows' delays add up to more than 10^18 cycles");
  }
  if (index < listed_rows_) sent_.listed[index].created = send.created;
  due_.emplace(send.created + fabric_.config().node.startup_cycles, index);
}

void PacketSender::choose_routes(std::uint64_t index, Send& send) {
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

void PacketSender::launch(std::uint64_t index) {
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

void PacketSender::inject_piece(std::uint64_t index, Send& send, std::size_t number) {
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

void PacketSender::complete(std::uint64_t index, Cycle now) {
  const auto entry = sends_.extract(index);
  const Send& send = entry.mapped();
  if (index < listed_rows_) sent_.listed[index].delivered = now;
  last_delivery_ = now;
  latency_.add(0, now - send.created);
  if (!latency_by_vnet_.empty()) {
    latency_by_vnet_[send.row.vnet.value_or(seat_.entry.vnet)].add(0, now - send.created);
  }

  const auto awaited = awaited_.find(send.row.id);
  if (awaited == awaited_.end()) return;
  awaited->second.delivered = now;
  for (const std::uint64_t row : std::exchange(awaited->second.waiting_rows, {})) {
    Send& waiter = sends_.at(row);
    waiter.released = now;
    if (--waiter.missing == 0) schedule(row);
  }
  if (awaited->second.unread_waiters == 0) awaited_.erase(awaited);
  ask_to_be_woken();
}

void PacketSender::ask_to_be_woken() {
  const Cycle cycle = std::min(unread_from_, due_.empty() ? kNever : due_.top().first);
  if (cycle >= next_wake_) return;
  next_wake_ = std::max(cycle, fabric_.now() - origin_);
  seat_.wake_at(origin_ + next_wake_);
}

}  // namespace flitcube
