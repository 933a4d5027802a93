#include "tb/workloads/send/sender.h"

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/send/send_figures.h"

namespace flitcube {

PacketSender::PacketSender(Seat& seat, PacketRows& rows, const SendSpec& spec)
    : seat_(seat),
      origin_(seat.entry.at),
      rows_(rows),
      courier_(seat, spec,
               [this](std::uint64_t /*index*/, const PacketRow& row, const Delivery& last) {
                 on_arrival(row, last.delivered - origin_);
               }),
      disorder_(rows.disorder()) {}

void PacketSender::on_wake(Cycle now) {
  now -= origin_;
  if (now >= next_wake_) next_wake_ = kNever;
  while (unread_from_ <= now) read_row();
  for (; !due_.empty() && due_.top().first <= now; due_.pop()) courier_.launch(due_.top().second);
  ask_to_be_woken();
}

void PacketSender::finish(Results& results) {
  do {
    courier_.give_up();
  } while (read_row());
  rows_.report(results);
  courier_.report_rows(last_delivery_, results);
  results.set(figures::kWaits, wait_count_);
}

bool PacketSender::read_row() {
  if (unread_from_ == kNever) return false;
  std::optional<PacketRow> next = rows_.next();
  if (!next) {
    unread_from_ = kNever;
    return false;
  }
  const std::uint64_t index = courier_.rows();
  const PacketRow& row = courier_.add(std::move(*next));
  wait_count_ += row.after.size();
  unread_from_ = std::max(unread_from_, row.cycle - std::min(row.cycle, disorder_));
  waits_.expect(row.id, row.waiters);
  if (const auto released = waits_.add(index, row.after)) schedule(index, row, *released);
  return true;
}

void PacketSender::schedule(std::uint64_t index, const PacketRow& row, Cycle released) {
  constexpr Cycle kLastCycle = 1000 * kMaxCycle;
  const Cycle created = std::max(row.cycle, (row.after.empty() ? row.cycle : released) + row.delay);
  if (created > kLastCycle) throw InputError("the rows' delays add up to more than 10^18 cycles");
  courier_.create(index, created);
  due_.emplace(created + seat_.fabric().config().node.startup_cycles, index);
}

void PacketSender::on_arrival(const PacketRow& row, Cycle now) {
  last_delivery_ = now;
  waits_.happen(row.id, now,
                [&](std::uint64_t waiter) { schedule(waiter, courier_.row(waiter), now); });
  ask_to_be_woken();
  if (done()) seat_.check_for_end();
}

void PacketSender::ask_to_be_woken() {
  const Cycle cycle = std::min(unread_from_, due_.empty() ? kNever : due_.top().first);
  if (cycle >= next_wake_) return;
  next_wake_ = std::max(cycle, seat_.fabric().now() - origin_);
  seat_.wake_at(origin_ + next_wake_);
}

}  // namespace flitcube
