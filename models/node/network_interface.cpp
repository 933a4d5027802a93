#include "models/node/network_interface.h"

#include <utility>

#include "models/config/timing.h"

namespace flitcube {

NetworkInterface::NetworkInterface(const Config& config, unsigned links, unsigned channels)
    : format_(links, config.router.vcs, config.router.flit_bytes),
      loops_through_router_(loops_through_router(config)),
      loop_(make_duplex(config, config.router.local_channels(links), false)),
      loop_delay_(config.node.inject_cycles + config.router.stages + config.node.eject_cycles - 1) {
  flit_i.resize(channels);
  credit_o.resize(channels);
  flit_o.resize(channels);
  credit_i.resize(channels);
  for (unsigned channel = 0; channel < channels; ++channel) {
    locals_.push_back(make_duplex(config, channel, config.router.switching == Switching::kCircuit));
    injection_.emplace_back(config.node.inject_cycles, config.node.injection_way_back());
    ejection_.emplace_back(config.node.eject_cycles, config.node.ejection_way_back());
  }
}

NetworkInterface::Duplex NetworkInterface::make_duplex(const Config& config, unsigned channel,
                                                       bool circuits) const {
  Duplex duplex{SendDma(config, format_, channel, circuits)};
  for (unsigned vc = 0; vc < config.router.vcs; ++vc) {
    duplex.receivers.emplace_back(config.router, format_, channel, vc, circuits);
  }
  return duplex;
}

void NetworkInterface::queue(DmaDescriptor descriptor) {
  const Hop first = format_.hop_at(descriptor.header, 0);
  const bool loops = format_.ejects(first) && !loops_through_router_;
  Duplex& duplex = loops ? loop_ : locals_[locals_.size() > 1 ? first.port : 0];
  duplex.sender.queue(std::move(descriptor));
}

void NetworkInterface::discard_queued() {
  for (Duplex& local : locals_) local.sender.discard_queued();
  loop_.sender.discard_queued();
}

void NetworkInterface::receive(NodeBus& bus) {
  for (unsigned channel = 0; channel < locals_.size(); ++channel) {
    credit_o[channel] = ejection_[channel].back(locals_[channel].receive(bus));
  }
  looping_credits_ = loop_.receive(bus);
}

void NetworkInterface::send(NodeBus& bus) {
  for (unsigned channel = 0; channel < locals_.size(); ++channel) {
    flit_o[channel] = injection_[channel].forward(locals_[channel].sender.send(bus));
  }
  looping_flit_ = loop_delay_.shift(loop_.sender.send(bus));
}

void NetworkInterface::clock() {
  for (unsigned channel = 0; channel < locals_.size(); ++channel) {
    locals_[channel].take(ejection_[channel].forward(flit_i[channel]),
                          injection_[channel].back(credit_i[channel]));
  }
  loop_.take(looping_flit_, looping_credits_);
}

CreditWires NetworkInterface::Duplex::receive(NodeBus& bus) {
  CreditWires back;
  for (ReceiveDma& receiver : receivers) receiver.receive(bus, back);
  return back;
}

void NetworkInterface::Duplex::take(const FlitWires& flit, const CreditWires& back) {
  if (flit.valid && flit.vc < receivers.size()) receivers[flit.vc].take(flit);
  sender.take(back);
}

}  // namespace flitcube
