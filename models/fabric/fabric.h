#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/fabric/observations.h"
#include "models/fabric/workload.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/topology.h"

namespace flitcube {

class Residents;
struct Receipt;
struct SendQueue;
struct Transfer;

enum class AlarmId : std::uint64_t {};

enum class RunEnd : std::uint8_t {
  // The clock reached the given cycle.
  kReachedCycle,
  // Every packet is delivered and no workload waits to be woken.
  kIdle,
  // Packets remain, yet no flit, credit or acknowledgement is in flight and none can start.
  kStuck,
  // errors() or mismatch() says why.
  kFailed,
};

// Routers, links and network interfaces, on the engine that the configuration names.
class Fabric {
 public:
  // `topology` must outlive the fabric. Throws InputError for what cannot be built.
  Fabric(const Topology& topology, const Config& config, const FabricOptions& options = {});
  // For the library's own use: on a network of the caller's choice.
  struct NetworkMaker;
  Fabric(const Topology& topology, const Config& config, const FabricOptions& options,
         const NetworkMaker& maker);
  ~Fabric();

  const Topology& topology() const;
  const Config& config() const;
  const FabricOptions& options() const;
  const PacketFormat& format() const;

  // Inside a workload's call, the cycle being simulated; otherwise the next one.
  Cycle now() const;

  // Queues the packet at its source, in this cycle. Throws InputError if it is longer than
  // Config::packet_limit_flits(). Start-up costs are the workload's to add.
  void inject(Workload& owner, const Packet& packet);
  // For the library's own use: the programs on the nodes, and a send from the memory of one.
  Residents& residents();
  void start(const Transfer& transfer);
  // Likewise: adds to errors(), unless there are some, and so ends the run.
  void fail(std::string sentence);
  // Empties each source queue but for its first send, which may be under way. No owner is told.
  void discard_queued();
  // `cycle` is now() or later. Calls for one cycle come in the order of asking.
  void wake_at(Cycle cycle, Workload& workload) { set_alarm(cycle, workload); }
  // The same, for a call that may be taken back before it comes. No run() then waits for it.
  AlarmId set_alarm(Cycle cycle, Workload& workload);
  void cancel_alarm(AlarmId alarm);
  // After those calls, and in the order of the accounts. It is for on_tail_leaves(), which some
  // engines call sooner than others.
  void wake_last(Cycle cycle, Workload& workload, Account account);

  // Simulates the cycles before `until`, or stops sooner for one of the other reasons. Cycles in
  // which nothing can happen cost no time.
  RunEnd run(Cycle until = kNever);
  // After the last run(), which must have ended idle: takes each router off its wires, and counts
  // the credits of its outputs. That takes no counted cycle, and adds to errors().
  void audit();

  // Queued or on their way.
  std::uint64_t packets_in_flight() const;
  std::uint64_t packets_in_flight(Account account) const;
  // For the library's own use: the queue that a packet with this first hop joins. Its counts start
  // with the first call.
  SendQueue send_queue(Channel first_hop, unsigned vnet = 0) const;
  // Likewise: the last that have come back to `source`, of packets sent since the first call.
  std::span<const Receipt> receipts(NodeId source, unsigned vnet = 0) const;

  // The rest is exact between calls of run().
  Counters counters() const;
  // That account's share: a wait counts for the packet whose flit waited. `skipped_cycles` are the
  // whole fabric's. With several accounts, a call looks at every channel.
  Counters counters(Account account) const;
  std::uint64_t flits_sent(Channel channel) const;
  // By node, and for each its links and then its local channels. Empty unless the options ask.
  std::vector<ChannelActivity> activity() const;
  // Between calls of run(): fills activity() though the options did not ask. Only the differences
  // between later values are then meaningful.
  void count_activity();
  Census census() const;
  std::vector<Wait> waits() const;
  const Trace& trace() const;
  // Flits that were wrong, missing, doubled or astray, routers that broke the protocol, packets
  // that overwrote others before a program had heard of those, and cores that trapped or ran away.
  const std::vector<std::string>& errors() const;
  std::optional<Mismatch> mismatch() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace flitcube
