#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

#include "sw/topology/channel_dependencies.h"
#include "tb/measure/statistics.h"
#include "tb/workloads/send/row_routes.h"
#include "tb/workloads/send/send.h"

namespace flitcube {

class Seat;

// Gives a fabric each row when it is due.
class PacketSender final : public Workload {
 public:
  // `seat` passes its wake-ups on. It and `rows` must outlive the sender.
  PacketSender(Seat& seat, PacketRows& rows, RowRoutes routes, const SendSpec& spec);

  void on_wake(Cycle now) override;
  void on_delivery(const Delivery& delivery) override;

  bool done() const override { return unread_from_ == kNever && sends_.empty(); }
  // Reads the rows that are left.
  void finish(Results& results);

 private:
  struct Part : Branch {
    std::uint32_t unsent_flits = 0;
  };
  struct Send {
    PacketRow row;
    // Chosen when the send starts. Only a multicast has further routes.
    Part first;
    std::vector<Part> further;
    Cycle created = 0;
    // Of the rows that it waits for: those not yet delivered, and the last delivery of the others.
    std::size_t missing = 0;
    Cycle released = 0;
    std::uint64_t packets_under_way = 0;

    std::size_t parts() const { return 1 + further.size(); }
    Part& part(std::size_t number) { return number == 0 ? first : further[number - 1]; }
  };
  using Sends = std::unordered_map<std::uint64_t, Send>;
  // What is known of an id that rows wait for, until all of those have been released.
  struct Awaited {
    Cycle delivered = kNever;
    std::vector<std::uint64_t> waiting_rows;
    // Below zero while only its waiters have been read.
    std::int64_t unread_waiters = 0;
  };
  // A cycle and a row's index, so that rows due together start in file order.
  using Due = std::pair<Cycle, std::uint64_t>;

  bool read_row();
  void read_rows_due_by(Cycle cycle);
  void wait_for(const std::string& id, std::uint64_t index, Send& send);
  void schedule(std::uint64_t index);
  void choose_routes(std::uint64_t index, Send& send);
  void launch(std::uint64_t index);
  void inject_piece(std::uint64_t index, Send& send, std::size_t number);
  void complete(std::uint64_t index, Cycle now);
  void ask_to_be_woken();

  Seat& seat_;
  Fabric& fabric_;
  // The cycles below count from this one of the fabric.
  Cycle origin_;
  PacketRows& rows_;
  RowRoutes routes_;
  // By virtual network; empty unless the routes are checked.
  std::vector<ChannelDependencies> dependencies_;
  Cycle disorder_;
  std::uint64_t listed_rows_;
  // No unread row has an earlier cycle.
  Cycle unread_from_ = 0;
  Cycle next_wake_ = kNever;
  Sends sends_;
  std::unordered_map<std::string, Awaited> awaited_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  // Over all rows: their number, their payload, and the ids in their `after`.
  std::uint64_t rows_read_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t waits_ = 0;
  Cycle last_delivery_ = 0;
  LatencyRecord latency_;
  std::vector<LatencyRecord> latency_by_vnet_;
  SentPackets sent_;
};

}  // namespace flitcube
