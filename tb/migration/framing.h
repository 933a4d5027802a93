#pragma once

#include <set>

#include "sw/firmware/transport/transport_command.h"
#include "sw/planner/send_timing.h"
#include "tb/migration/migration.h"
#include "tb/migration/node_plan.h"

namespace flitcube {

// The host's choices for a paced or reliable migration: how long its frames are, how often they go,
// and how long a node waits for an acknowledgement.
//
// With one virtual channel, a long packet holds its links until its tail has passed. So a paced
// move takes short frames, and spaces them so that it has at most its share of the network's
// narrowest link. Without a pace, frames are longer for longer sends. The timeout is the time of
// two frames, and that of a frame and an acknowledgement for each hop, as if every link were the
// slowest. It is longer in company, on one-port routers and if targets stall.
class Framing {
 public:
  // `fabric` must outlive this. Throws InputError if its network cannot carry acknowledgements.
  Framing(const Fabric& fabric, const Migration& migration);

  // All but the node's own address, and the epoch.
  const TransportCommand& command() const { return command_; }
  // These pass acknowledgements on, though they may have no image.
  const std::set<NodeId>& passed_nodes() const { return passed_nodes_; }
  // Adds the memory for frames.
  void make_room(NodePlan& plan) const;
  // About how long a send holds its route, if it has that to itself.
  Cycle cycles_of(NodeId source, const PlannedSend& send) const;

 private:
  void survey(const Schedule& schedule);
  void size_frames(const Migration& migration);
  void set_timeouts(bool has_company);

  const Fabric& fabric_;
  SendTiming timing_;
  TransportCommand command_;
  ByteCount longest_send_ = 0;
  ByteCount longest_image_ = 0;
  std::set<NodeId> passed_nodes_;
};

}  // namespace flitcube
