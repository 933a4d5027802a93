#include "models/node/network_interface.h"

#include <algorithm>
#include <utility>

#include "models/config/timing.h"

namespace flitcube {

NetworkInterface::NetworkInterface(const Config& config, unsigned links, unsigned channels,
                                   bool has_router)
    : RouterWires(channels),
      format_(config.router.packet_format(links)),
      loops_through_router_(loops_through_router(config)),
      gets_copies_(config.router.multicast && has_router),
      loop_(make_duplex(config, config.router.local_channels(links), false)),
      loop_delay_(config.node.inject_cycles + config.router.stages + config.node.eject_cycles - 1) {
  for (unsigned channel = 0; channel < channels; ++channel) {
    locals_.push_back(make_duplex(config, channel, config.router.switching == Switching::kCircuit));
    injection_.emplace_back(config.node.inject_cycles, config.node.injection_way_back());
    ejection_.emplace_back(config.node.eject_cycles, config.node.ejection_way_back());
  }
}

NetworkInterface::Duplex NetworkInterface::make_duplex(const Config& config, unsigned channel,
                                                       bool circuits) const {
  Duplex duplex{Injector(config, format_, channel, circuits)};
  for (unsigned vc = 0; vc < config.router.all_vcs(); ++vc) {
    duplex.receivers.emplace_back(config.router, format_, channel, vc, circuits, gets_copies_);
  }
  return duplex;
}

void NetworkInterface::queue(DmaDescriptor descriptor) {
  const Hop first = descriptor.first_hop.value_or(format_.hop_at(descriptor.header, 0));
  const bool loops = format_.ejects(first) && !loops_through_router_;
  const unsigned channel = locals_.size() > 1 ? first.port : 0;
  if (loops) {
    is_looping_ = true;
  } else {
    busy_.flits.insert(channel);
  }
  (loops ? loop_ : locals_[channel]).sender.queue(std::move(descriptor));
}

void NetworkInterface::discard_queued() {
  for (Duplex& local : locals_) local.sender.discard_queued();
  loop_.sender.discard_queued();
}

void NetworkInterface::receive(NodeBus& bus) {
  for (const unsigned channel : busy_.credits) {
    credit_o[channel] = ejection_[channel].back(locals_[channel].receive(bus));
  }
  if (is_looping_) looping_credits_ = loop_.receive(bus);
}

void NetworkInterface::send(NodeBus& bus) {
  for (const unsigned channel : busy_.flits) {
    flit_o[channel] = locals_[channel].sender.send(bus);
    injection_[channel].flits.delay(flit_o[channel]);
  }
  if (is_looping_) looping_flit_ = loop_delay_.shift(loop_.sender.send(bus));
}

void NetworkInterface::clock(const WireSet& live) {
  busy_.credits |= live.flits;
  for (const unsigned channel : busy_.credits) {
    locals_[channel].take(ejection_[channel].flits.shift(flit_i[channel]));
    if (!is_live(credit_o[channel]) && !locals_[channel].holds_flits() &&
        ejection_[channel].is_empty()) {
      busy_.credits.erase(channel);
    }
  }
  busy_.flits |= live.credits;
  for (const unsigned channel : busy_.flits) {
    Injector& sender = locals_[channel].sender;
    sender.take(injection_[channel].back(credit_i[channel]));
    if (!is_live(flit_o[channel]) && sender.is_idle() && injection_[channel].is_empty()) {
      busy_.flits.erase(channel);
    }
  }
  if (!is_looping_) return;
  loop_.take(looping_flit_);
  loop_.sender.take(looping_credits_);
  is_looping_ = is_live(looping_credits_) || !loop_.sender.is_idle() || !loop_delay_.is_empty() ||
                loop_.holds_flits();
}

CreditWires NetworkInterface::Duplex::receive(NodeBus& bus) {
  CreditWires back;
  for (ReceiveDma& receiver : receivers) receiver.receive(bus, back);
  return back;
}

void NetworkInterface::Duplex::take(const FlitWires& flit) {
  if (flit.valid && flit.vc < receivers.size()) receivers[flit.vc].take(flit);
}

bool NetworkInterface::Duplex::holds_flits() const {
  return !std::ranges::all_of(receivers, &ReceiveDma::is_idle);
}

}  // namespace flitcube
