#pragma once

#include <vector>

#include "models/node/injector.h"
#include "models/node/link.h"
#include "models/node/receive_dma.h"

namespace flitcube {

// Turns a node's sends into flits, and flits back into bytes. It goes by the bits of the flits, and
// has wires for the local channels of its router alone. Each of those has send DMAs and receive
// DMAs, and so has the loop, which a packet to the node itself takes unless loops_through_router().
//
// A cycle is receive(), then whatever the node's software does, then send(), then clock(). So a
// reply can leave in the cycle in which its request arrives.
class NetworkInterface : public RouterWires {
 public:
  // `links` is the routers' number of link ports. It has `channels` local channels. Without a
  // router it is plugged into a switch, which drops no copies.
  NetworkInterface(const Config& config, unsigned links, unsigned channels, bool has_router = true);

  void queue(DmaDescriptor descriptor);
  // All but the send at the front of each queue.
  void discard_queued();

  // Sets `credit_o` for this cycle.
  void receive(NodeBus& bus);
  // Sets `flit_o` for this cycle.
  void send(NodeBus& bus);
  // A rising edge: takes the inputs of the cycle that ends.
  void clock() { clock(live_inputs(*this)); }
  // The same, for a caller who knows which inputs are live.
  void clock(const WireSet& live);

  // The others stay silent.
  const WireSet& busy_outputs() const { return busy_; }
  // A cycle would change nothing, unless an input is live or a send is queued.
  bool is_idle() const { return busy_.empty() && !is_looping_; }

 private:
  struct Duplex {
    Injector sender;
    // By virtual channel.
    std::vector<ReceiveDma> receivers;

    CreditWires receive(NodeBus& bus);
    void take(const FlitWires& flit);
    bool holds_flits() const;
  };

  Duplex make_duplex(const Config& config, unsigned channel, bool circuits) const;

  PacketFormat format_;
  bool loops_through_router_;
  bool gets_copies_;
  // By local channel, with the wires to and from the router.
  std::vector<Duplex> locals_;
  std::vector<WireRegisters> injection_;
  std::vector<WireRegisters> ejection_;
  // Channels that have sending to do, and so drive `flits`, or receiving, and so drive `credits`.
  WireSet busy_;

  // A packet to the node itself takes as long as one through a single router.
  bool is_looping_ = false;
  Duplex loop_;
  Pipeline<FlitWires> loop_delay_;
  FlitWires looping_flit_;
  CreditWires looping_credits_;
};

}  // namespace flitcube
