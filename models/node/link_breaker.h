#pragma once

#include <vector>

#include "models/config/config.h"
#include "models/router/wires.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// A testbench's view of a link that dies.
class BreakProbe {
 public:
  virtual Cycle now() const = 0;
  // `last` was the last flit of its packet to cross. Both parts of the packet will have a tail.
  virtual void on_cut(const FlitWires& last) = 0;
  virtual void on_lost(const FlitWires& flit) = 0;
  virtual void on_filler() = 0;

 protected:
  ~BreakProbe() = default;
};

// What the two ends of a channel do once its link has died, so that no router waits for ever. The
// routers themselves do not change.
//
// The near end takes every flit, loses it and returns its credit. It acknowledges a circuit's
// header, so that the payload drains too. At the far end, flits that were on the wire still arrive,
// and each packet that was cut is closed with fillers: flits of all ones. As a header a filler
// ejects at the next router, as a placement it misses every buffer, and as payload it spoils the
// checksum. So what is left of a packet may arrive at any node, and harms none.
class LinkBreaker {
 public:
  // `probe` must outlive it.
  LinkBreaker(const RouterConfig& router, const PacketFormat& format, Cycle death,
              BreakProbe& probe);

  // Call each once a cycle, in this order.
  FlitWires forward(const FlitWires& flit);
  CreditWires back(const CreditWires& wires);

  bool is_dead() const { return is_dead_; }

 private:
  // One virtual channel, as one end knows it.
  struct Lane {
    // Flits whose credits have not come back.
    unsigned credits_out = 0;
    // The latest flit, unless that was a tail.
    FlitWires open;
    bool has_whole_header = false;
    bool awaits_ack = false;
  };

  void note(std::vector<Lane>& lanes, const FlitWires& flit) const;
  bool ends_header(const FlitWires& flit) const;
  FlitWires next_filler();

  RouterConfig router_;
  PacketFormat format_;
  Cycle death_;
  BreakProbe& probe_;
  bool is_dead_ = false;
  std::vector<Lane> near_;
  std::vector<Lane> far_;
};

}  // namespace flitcube
