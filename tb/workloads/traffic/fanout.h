#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sw/routing/multicast.h"
#include "tb/workloads/traffic/packet_maker.h"

namespace flitcube {

class Seat;

// Gives each request several targets. To its owner that is one packet, to the furthest of them,
// which is delivered with the last copy.
class Fanout final : public Workload {
 public:
  // All must outlive this. A request goes to `count` of the `choices` targets, if there are so many
  // beside its source.
  Fanout(Seat& seat, Workload& owner, PacketMaker& maker, unsigned count, NodeId choices);

  // `targets` are the choices by rank, or empty for all endpoints. The packet's route is valid
  // until the next call.
  Packet make(NodeId source, const std::vector<NodeId>& targets, PacketLength length);
  // For the packet that was last made. `inject` sends each of its routes, as this workload's.
  void send(const Packet& whole, const std::function<void(const Packet&)>& inject);

 private:
  struct UnderWay {
    Delivery whole;
    std::size_t routes = 0;
  };

  void on_delivery(const Delivery& delivery) override;

  Seat& seat_;
  Workload& owner_;
  PacketMaker& maker_;
  unsigned count_;
  // Those drawn last stand first.
  std::vector<NodeId> ranks_;
  std::vector<Branch> direct_;
  // By the label of their routes.
  std::vector<UnderWay> under_way_;
  std::vector<std::uint64_t> free_labels_;
};

}  // namespace flitcube
