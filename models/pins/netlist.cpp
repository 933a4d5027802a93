#include "models/pins/netlist.h"

#include <string>

#include "models/config/interface_channels.h"
#include "models/pins/link_module.h"

namespace flitcube {

Netlist::Netlist(const sc_core::sc_module_name& module_name, const Topology& topology,
                 const Config& config, const std::optional<Fault>& fault, BrokenLinks& broken_links,
                 RouterSource& source, IndexSet& awake_interfaces)
    : sc_module(module_name),
      bundle_(keep(std::make_unique<WireBundle>(FlitWidth(config.router.flit_bytes)))),
      routers_(awake_routers_, bundle_, topology.node_count()),
      interfaces_(awake_interfaces, bundle_, topology.node_count()),
      links_(awake_links_, bundle_, std::size_t{topology.node_count()} * topology.port_count()) {
  SC_METHOD(on_rising_edge);
  sensitive << clk_i.pos();
  dont_initialize();
  SC_METHOD(on_falling_edge);
  sensitive << clk_i.neg();
  dont_initialize();

  const unsigned links = topology.port_count();
  no_flit_.connect(bundle_, loose_flits_[0], {&loose_flits_[0]});
  no_credit_.connect(bundle_, loose_credits_[0], {&loose_credits_[0]});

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
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    const unsigned locals = interface_channels(config.router, topology, node);
    for (unsigned local = 0; has_router(node) && local < locals; ++local) {
      add_wire({interfaces_, node, local}, {routers_, node, links + local});
      add_wire({routers_, node, links + local}, {interfaces_, node, local});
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
  interfaces_.awake().for_each([&](NodeId node) {
    interfaces_.drive(interfaces_[node], interface(node).interface().busy_outputs());
  });
}

void Netlist::on_rising_edge() {
  if (!rst_ni.read()) return routers_.reset();
  clock_routers();
  interfaces_.clock();
}

void Netlist::on_falling_edge() { links_.clock(); }

WireSignal<FlitWires>& Netlist::drive_flits(End end, const WireEnd<FlitWires>& reader) {
  WireSignal<FlitWires>& signal = end.member().flit_o[end.channel];
  signal.connect(bundle_, end.member().wires->flit_o[end.channel], reader);
  end.member().pins->flit_o[end.channel](signal);
  return signal;
}

WireSignal<CreditWires>& Netlist::drive_credits(End end, const WireEnd<CreditWires>& reader) {
  WireSignal<CreditWires>& signal = end.member().credit_o[end.channel];
  signal.connect(bundle_, end.member().wires->credit_o[end.channel], reader);
  end.member().pins->credit_o[end.channel](signal);
  return signal;
}

void Netlist::tie_off(End end) {
  drive_flits(end, {&loose_flits_.emplace_back()});
  drive_credits(end, {&loose_credits_.emplace_back()});
  end.member().pins->flit_i[end.channel](no_flit_);
  end.member().pins->credit_i[end.channel](no_credit_);
}

void Netlist::add_wire(End from, End to) {
  ClockDomain::Member& sender = from.member();
  ClockDomain::Member& receiver = to.member();
  receiver.pins->flit_i[to.channel](
      drive_flits(from, to.input(receiver.wires->flit_i, receiver.inputs.flits)));
  sender.pins->credit_i[from.channel](
      drive_credits(to, from.input(sender.wires->credit_i, sender.inputs.credits)));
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

}  // namespace flitcube
