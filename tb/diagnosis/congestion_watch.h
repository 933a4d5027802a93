#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tb/diagnosis/diagnosis.h"
#include "tb/measure/traffic_watcher.h"

namespace flitcube {

// Gathers what a diagnosis needs, from the cycle in which it is made: the middle of a window. It
// follows the routes that packets really take, so it serves sources that adapt them. Its memory
// does not grow with the run, as the flows at the roots are found from the first packets alone.
class CongestionWatch final : public TrafficWatcher {
 public:
  // Between calls of Fabric::run(). `fabric` must outlive the watch.
  explicit CongestionWatch(Fabric& fabric);

  void on_offered(const Packet& packet, std::size_t hops, std::uint32_t flits,
                  ByteCount payload_bytes) override;
  void on_accepted(const Delivery& delivery, ByteCount payload_bytes) override;

  // At the window's end, `cycles` after the start. Nothing if no packet was made.
  std::optional<Diagnosis> diagnose(Cycle cycles) const;

 private:
  struct ChannelDemand {
    std::uint64_t flits = 0;
    std::uint64_t packets = 0;
    // The virtual channels that those may use, one bit each.
    unsigned lanes = 0;
    NodeId first_source = 0;
    bool is_shared = false;
  };

  struct LoggedPacket {
    FlowEnds ends;
    std::size_t first_hop = 0;
    std::size_t hops = 0;
  };

  std::vector<ChannelState> channel_states(Cycle cycles) const;
  Crossings crossings_of(const std::vector<ChannelState>& roots) const;
  std::vector<Customer> customers(Cycle cycles) const;
  Service& service_by_hops(std::size_t hops);

  FabricChannels channels_;
  PacketFormat format_;
  unsigned vcs_;
  std::vector<ChannelActivity> activity_before_;
  std::vector<ChannelDemand> demands_;
  std::vector<Service> by_source_;
  std::vector<Service> by_hops_;
  // By node: flits that it has delivered to itself.
  std::vector<std::uint64_t> looped_flits_;
  // Given up once there are too many.
  std::optional<FlowTable> flows_ = FlowTable();
  // The first packets, and their routes end to end.
  std::vector<LoggedPacket> log_;
  Route logged_hops_;
  bool has_logged_all_ = true;
};

}  // namespace flitcube
