#include "models/pins/netlist.h"

#include <string>

#include "models/config/interface_channels.h"
#include "models/pins/link_module.h"

namespace flitcube {

Netlist::Netlist(const sc_core::sc_module_name& module_name, const Topology& topology,
                 const Config& config, const std::optional<Fault>& fault, BrokenLinks& broken_links,
                 RouterSource& source)
    : sc_module(module_name) {
  const unsigned links = topology.port_count();
  auto& no_flit = keep(std::make_unique<sc_core::sc_signal<FlitWires>>("no_flit"));
  auto& no_credit = keep(std::make_unique<sc_core::sc_signal<CreditWires>>("no_credit"));

  for (NodeId node = 0; node < topology.node_count(); ++node) {
    const std::string number = std::to_string(node);
    routers_.push_back(topology.has_router(node)
                           ? place(source.make_router(("node" + number).c_str(), node))
                           : nullptr);
    interfaces_.push_back(place(
        std::make_unique<InterfaceModule>(("interface" + number).c_str(), config, links,
                                          interface_channels(config.router, topology, node))));
  }

  const auto end_of = [&](Channel channel) {
    if (has_router(channel.node)) return End{router(channel.node), channel.port};
    return End{interface(channel.node), 0};
  };
  const auto tie_off = [&](End end) {
    end.block.flit_i[end.channel](no_flit);
    end.block.credit_i[end.channel](no_credit);
    signal_from(end.block.flit_o[end.channel]);
    signal_from(end.block.credit_o[end.channel]);
  };
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned local = 0; has_router(node) && local < config.router.local_channels(links);
         ++local) {
      if (node < topology.endpoint_count()) {
        add_wire({interface(node), local}, {router(node), links + local});
        add_wire({router(node), links + local}, {interface(node), local});
      } else {
        tie_off({router(node), links + local});
      }
    }
    for (Port port = 0; port < links; ++port) {
      if (const auto far = topology.reverse({node, port})) {
        add_link(end_of({node, port}), end_of(*far), link_timing(config, topology, {node, port}),
                 fault && fault->channel == Channel{node, port} ? fault : std::nullopt,
                 broken_links.breaker_of({node, port}));
      } else if (has_router(node)) {
        tie_off({router(node), port});
      }
    }
  }
}

// SystemC searches its lists for each object that goes: ports from the back, the rest from the
// front, with the last moved into the gap. In this order every search is short; in another, taking
// an 11-cube apart needs over ten seconds.
Netlist::~Netlist() {
  parts_.front().reset();
  while (!parts_.empty()) parts_.pop_back();
}

void Netlist::add_wire(End from, End to) {
  to.block.flit_i[to.channel](signal_from(from.block.flit_o[from.channel]));
  from.block.credit_i[from.channel](signal_from(to.block.credit_o[to.channel]));
}

void Netlist::add_link(End from, End to, const LinkTiming& timing,
                       const std::optional<Fault>& fault,
                       const std::optional<LinkBreaker>& breaker) {
  if (timing.flit_cycles() == 1 && timing.wire.credit_delay == 0 && !fault && !breaker)
    return add_wire(from, to);
  auto& link = keep(
      std::make_unique<LinkModule>(sc_core::sc_gen_unique_name("link"), timing, fault, breaker));
  link.clk_i(clk_i);
  link.flit_i(signal_from(from.block.flit_o[from.channel]));
  to.block.flit_i[to.channel](signal_from(link.flit_o));
  link.credit_i(signal_from(to.block.credit_o[to.channel]));
  from.block.credit_i[from.channel](signal_from(link.credit_o));
}

template <typename Part>
Part& Netlist::keep(std::unique_ptr<Part> part) {
  Part& kept = *part;
  parts_.emplace_back(std::move(part));
  return kept;
}

template <typename Block>
Block* Netlist::place(std::unique_ptr<Block> block) {
  block->clk_i(clk_i);
  block->rst_ni(rst_ni);
  return &keep(std::move(block));
}

template <typename Wires>
sc_core::sc_signal<Wires>& Netlist::signal_from(sc_core::sc_out<Wires>& driver) {
  auto& signal = keep(std::make_unique<sc_core::sc_signal<Wires>>());
  driver(signal);
  return signal;
}

}  // namespace flitcube
