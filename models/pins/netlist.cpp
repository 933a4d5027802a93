#include "models/pins/netlist.h"

#include <string>

#include "models/config/interface_channels.h"
#include "models/pins/link_module.h"

namespace flitcube {

Netlist::Netlist(const sc_core::sc_module_name& module_name, const Topology& topology,
                 const Config& config, const std::optional<Fault>& fault, BrokenLinks& broken_links,
                 RouterSource& source, IndexSet& awake_interfaces)
    : sc_module(module_name),
      data_words_(divide_rounding_up(config.router.flit_bytes, 8U)),
      interfaces_(awake_interfaces) {
  SC_METHOD(on_rising_edge);
  sensitive << clk_i.pos();
  dont_initialize();
  SC_METHOD(on_falling_edge);
  sensitive << clk_i.neg();
  dont_initialize();

  const unsigned links = topology.port_count();
  auto& no_flit = add_signal<FlitWires>({}, {});
  auto& no_credit = add_signal<CreditWires>({}, {});

  for (NodeId node = 0; node < topology.node_count(); ++node) {
    const std::string number = std::to_string(node);
    routers_.add(topology.has_router(node)
                     ? place(source.make_router(("node" + number).c_str(), node))
                     : nullptr);
    interface_modules_.push_back(place(
        std::make_unique<InterfaceModule>(("interface" + number).c_str(), config, links,
                                          interface_channels(config.router, topology, node))));
    interfaces_.add(interface_modules_.back());
  }

  const auto end_of = [&](Channel channel) {
    if (has_router(channel.node)) return End{routers_, channel.node, channel.port};
    return End{interfaces_, channel.node, 0};
  };
  const auto tie_off = [&](End end) {
    WireSet& outputs = end.harness().outputs;
    bind_sender(end, add_signal<FlitWires>(end.told_in(outputs.flits), {}), no_credit);
    bind_receiver(end, no_flit, add_signal<CreditWires>(end.told_in(outputs.credits), {}));
  };
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned local = 0; has_router(node) && local < config.router.local_channels(links);
         ++local) {
      if (node < topology.endpoint_count()) {
        add_wire({interfaces_, node, local}, {routers_, node, links + local});
        add_wire({routers_, node, links + local}, {interfaces_, node, local});
      } else {
        tie_off({routers_, node, links + local});
      }
    }
    for (Port port = 0; port < links; ++port) {
      if (const auto far = topology.reverse({node, port})) {
        add_link(end_of({node, port}), end_of(*far), link_timing(config, topology, {node, port}),
                 fault && fault->channel == Channel{node, port} ? fault : std::nullopt,
                 broken_links.breaker_of({node, port}));
      } else if (has_router(node)) {
        tie_off({routers_, node, port});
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

void Netlist::drive_interfaces() {
  interfaces_.awake().for_each(
      [&](NodeId node) { interface(node).drive(interfaces_[node].harness); });
}

void Netlist::on_rising_edge() {
  if (!rst_ni.read()) return routers_.reset();
  clock_routers();
  interfaces_.clock();
}

void Netlist::on_falling_edge() { links_.clock(); }

void Netlist::bind_sender(End end, WireSignal<FlitWires>& flits, WireSignal<CreditWires>& credits) {
  end.pins().flit_o[end.channel](flits);
  end.pins().credit_i[end.channel](credits);
  end.signals().flit_o = &flits;
  end.signals().credit_i = &credits;
}

void Netlist::bind_receiver(End end, WireSignal<FlitWires>& flits,
                            WireSignal<CreditWires>& credits) {
  end.pins().flit_i[end.channel](flits);
  end.pins().credit_o[end.channel](credits);
  end.signals().flit_i = &flits;
  end.signals().credit_o = &credits;
}

void Netlist::add_wire(End from, End to) {
  auto& flits = add_signal<FlitWires>(from.told_in(from.harness().outputs.flits),
                                      to.told_in(to.harness().inputs.flits));
  auto& credits = add_signal<CreditWires>(to.told_in(to.harness().outputs.credits),
                                          from.told_in(from.harness().inputs.credits));
  bind_sender(from, flits, credits);
  bind_receiver(to, flits, credits);
}

void Netlist::add_link(End from, End to, const LinkTiming& timing,
                       const std::optional<Fault>& fault,
                       const std::optional<LinkBreaker>& breaker) {
  if (timing.flit_cycles() == 1 && timing.wire.credit_delay == 0 && !fault && !breaker)
    return add_wire(from, to);
  links_.add(place(
      std::make_unique<LinkModule>(sc_core::sc_gen_unique_name("link"), timing, fault, breaker)));
  const End link{links_, links_.size() - 1, 0};
  add_wire(from, link);
  add_wire(link, to);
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
WireSignal<Wires>& Netlist::add_signal(WireEnd driver, WireEnd reader) {
  return keep(std::make_unique<WireSignal<Wires>>(data_words_, driver, reader));
}

}  // namespace flitcube
