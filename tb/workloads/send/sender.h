#pragma once

#include <cstdint>
#include <queue>
#include <string>
#include <vector>

#include "tb/workloads/send/row_courier.h"
#include "tb/workloads/send/waits.h"

namespace flitcube {

// Gives a fabric each row when it is due.
class PacketSender {
 public:
  // `seat` passes its wake-ups on. It and `rows` must outlive the sender.
  PacketSender(Seat& seat, PacketRows& rows, const SendSpec& spec);

  void on_wake(Cycle now);
  bool done() const { return unread_from_ == kNever && courier_.open_rows() == 0; }
  // Reads the rows that are left.
  void finish(Results& results);

 private:
  // A cycle and a row's index, so that rows due together start in file order.
  using Due = std::pair<Cycle, std::uint64_t>;

  bool read_row();
  void schedule(std::uint64_t index, const PacketRow& row, Cycle released);
  void on_arrival(const PacketRow& row, Cycle now);
  void ask_to_be_woken();

  Seat& seat_;
  // The cycles below count from this one of the fabric.
  Cycle origin_;
  PacketRows& rows_;
  RowCourier courier_;
  Cycle disorder_;
  // No unread row has an earlier cycle.
  Cycle unread_from_ = 0;
  Cycle next_wake_ = kNever;
  Waits<std::string> waits_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  // The ids in the `after` of all rows.
  std::uint64_t wait_count_ = 0;
  Cycle last_delivery_ = 0;
};

}  // namespace flitcube
