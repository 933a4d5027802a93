#include "models/pins/netlist.h"

#include <string>

namespace flitcube {

Netlist::Netlist(const sc_core::sc_module_name& module_name, const NetworkContext& context,
                 const std::optional<Fault>& fault, RouterSource& source)
    : sc_module(module_name),
      signals_(context.channels.nodes(),
               NodeSignals(context.channels.links() + context.channels.locals())) {
  for (NodeSignals& node : signals_) {
    for (ChannelSignals& channel : node) {
      channel.flit_o = make<sc_core::sc_signal<FlitWires>>();
      channel.credit_o = make<sc_core::sc_signal<CreditWires>>();
    }
  }
  for (NodeId node = 0; node < signals_.size(); ++node) {
    for (Port port = 0; port < context.channels.links(); ++port) {
      const auto far = context.topology.reverse({node, port});
      if (!far) continue;
      connect(signals_[node][port], signals_[far->node][far->port], context.config.link,
              fault && fault->channel == Channel{node, port} ? fault : std::nullopt);
    }
  }
  for (NodeId node = 0; node < signals_.size(); ++node) {
    auto router = source.make_router(("node" + std::to_string(node)).c_str(), node);
    routers_.push_back(router.get());
    parts_.emplace_back(std::move(router));
    bind(*routers_.back(), signals_[node]);
  }
}

// SystemC searches its lists for each object that goes: ports from the back, the rest from the
// front, with the last moved into the gap. In this order every search is short; in another, taking
// an 11-cube apart needs over ten seconds.
Netlist::~Netlist() {
  parts_.front().reset();
  while (!parts_.empty()) parts_.pop_back();
}

void Netlist::connect(ChannelSignals& from, ChannelSignals& to, const LinkConfig& config,
                      const std::optional<Fault>& fault) {
  if (config.cycles == 1 && config.credit_delay == 0 && !fault) {
    to.flit_i = from.flit_o;
    from.credit_i = to.credit_o;
    return;
  }
  to.flit_i = make<sc_core::sc_signal<FlitWires>>();
  from.credit_i = make<sc_core::sc_signal<CreditWires>>();
  LinkModule& link = *make<LinkModule>(sc_core::sc_gen_unique_name("link"), config, fault);
  link.clk_i(clk);
  link.flit_i(*from.flit_o);
  link.flit_o(*to.flit_i);
  link.credit_i(*to.credit_o);
  link.credit_o(*from.credit_i);
}

// Local channels and ports without a link get their inputs here.
void Netlist::bind(RouterPins& router, NodeSignals& signals) {
  router.clk_i(clk);
  router.rst_ni(rst_n);
  for (std::size_t index = 0; index < signals.size(); ++index) {
    ChannelSignals& channel = signals[index];
    if (channel.flit_i == nullptr) channel.flit_i = make<sc_core::sc_signal<FlitWires>>();
    if (channel.credit_i == nullptr) channel.credit_i = make<sc_core::sc_signal<CreditWires>>();
    router.flit_i[index](*channel.flit_i);
    router.credit_o[index](*channel.credit_o);
    router.flit_o[index](*channel.flit_o);
    router.credit_i[index](*channel.credit_i);
  }
}

}  // namespace flitcube
