#pragma once

#include <algorithm>
#include <vector>

#include "models/node/send_dma.h"
#include "models/router/priority.h"

namespace flitcube {

// The send DMAs of one channel, one for each virtual network. One flit leaves in a cycle: those of
// the highest rank take turns.
class Injector {
 public:
  Injector(const Config& config, const PacketFormat& format, unsigned channel, bool probes) {
    for (unsigned vnet = 0; vnet < config.router.vnets; ++vnet) {
      senders_.push_back(
          {SendDma(config, format, channel, vnet, probes), Rank(config.router, vnet)});
    }
  }

  void queue(DmaDescriptor descriptor) {
    SendDma& dma = senders_[descriptor.vnet].dma;
    dma.queue(std::move(descriptor));
  }
  void discard_queued() {
    for (Sender& sender : senders_) sender.dma.discard_queued();
  }
  bool is_idle() const {
    return std::ranges::all_of(senders_, [](const Sender& sender) { return sender.dma.is_idle(); });
  }

  // The flit that leaves in this cycle, if any.
  FlitWires send(NodeBus& bus) {
    Sender* winner = nullptr;
    for (std::size_t step = 0, at = first_; step < senders_.size(); ++step, at = after(at)) {
      Sender& sender = senders_[at];
      sender.is_ready = sender.dma.is_ready();
      if (!sender.is_ready) continue;
      if (winner == nullptr || sender.rank.value() > winner->rank.value()) winner = &sender;
    }
    if (winner == nullptr) return {};
    for (Sender& sender : senders_) sender.rank.commit(sender.is_ready, &sender == winner);
    first_ = after(winner - senders_.data());
    return winner->dma.send(bus);
  }

  // At the clock edge.
  void take(const CreditWires& back) {
    for (Sender& sender : senders_) sender.dma.take(back);
  }

 private:
  struct Sender {
    SendDma dma;
    Rank rank;
    bool is_ready = false;
  };

  std::size_t after(std::size_t vnet) const { return vnet + 1 < senders_.size() ? vnet + 1 : 0; }

  std::vector<Sender> senders_;
  std::size_t first_ = 0;
};

}  // namespace flitcube
