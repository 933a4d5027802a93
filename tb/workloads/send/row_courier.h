#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "sw/topology/channel_dependencies.h"
#include "tb/measure/statistics.h"
#include "tb/workloads/send/row_routes.h"
#include "tb/workloads/send/send.h"

namespace flitcube {

class Seat;

// Routes rows, splits them into packets, and measures them. Its owner says when each leaves. Cycles
// count from the workload's first.
class RowCourier final : private Workload {
 public:
  // Hears that the last packet of a row has arrived. `last` is that delivery.
  using Listener = std::function<void(std::uint64_t index, const PacketRow&, const Delivery& last)>;

  // Of `spec`, only `listed_rows` and `check_routes` count. `seat` must outlive the courier.
  RowCourier(Seat& seat, const SendSpec& spec, Listener on_arrival);

  std::uint64_t rows() const { return rows_; }
  // Those that have yet to arrive.
  std::uint64_t open_rows() const { return sends_.size(); }

  // The row gets the index rows().
  const PacketRow& add(PacketRow row);
  const PacketRow& row(std::uint64_t index) const { return sends_.at(index).row; }
  // Its latency counts from `cycle`.
  void create(std::uint64_t index, Cycle cycle);
  // Queues it at its source now.
  void launch(std::uint64_t index);

  // Forgets the rows that a deadlock has held back, once their routes are listed and checked.
  void give_up();
  // The figures of `send`, but for its waits. It ended in `last_cycle`, if the fabric is idle.
  void report_rows(Cycle last_cycle, Results& results);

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
    std::uint64_t packets_under_way = 0;

    std::size_t parts() const { return 1 + further.size(); }
    Part& part(std::size_t number) { return number == 0 ? first : further[number - 1]; }
  };
  using Sends = std::unordered_map<std::uint64_t, Send>;

  void on_delivery(const Delivery& delivery) override;
  void choose_routes(std::uint64_t index, Send& send);
  void inject_piece(std::uint64_t index, Send& send, std::size_t number);
  void complete(std::uint64_t index, const Delivery& last);

  Seat& seat_;
  Fabric& fabric_;
  Listener on_arrival_;
  RowRoutes routes_;
  // By virtual network; empty unless the routes are checked.
  std::vector<ChannelDependencies> dependencies_;
  std::uint64_t listed_rows_;
  Sends sends_;
  std::uint64_t rows_ = 0;
  std::uint64_t bytes_ = 0;
  LatencyRecord latency_;
  std::vector<LatencyRecord> latency_by_vnet_;
  SentPackets sent_;
};

}  // namespace flitcube
