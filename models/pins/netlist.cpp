#include "models/pins/netlist.h"

#include <string>

#include "models/pins/gated_link.h"

namespace flitcube {

Netlist::Netlist(const sc_core::sc_module_name& module_name, const Wiring& wiring,
                 const Config& config, const std::optional<Fault>& fault, BrokenLinks& broken_links,
                 RouterSource& source, IndexSet& awake_interfaces)
    : sc_module(module_name),
      bundle_(keep(std::make_unique<WireBundle>(FlitWidth(config.router.flit_bytes)))),
      routers_(awake_routers_, bundle_, wiring.node_count()),
      interfaces_(awake_interfaces, bundle_, wiring.node_count()),
      links_(awake_links_, bundle_, std::size_t{wiring.node_count()} * wiring.link_ports()) {
  SC_METHOD(on_rising_edge);
  sensitive << clk_i.pos();
  dont_initialize();
  SC_METHOD(on_falling_edge);
  sensitive << clk_i.neg();
  dont_initialize();

  no_flit_.connect(bundle_, loose_flits_[0], {&loose_flits_[0]});
  no_credit_.connect(bundle_, loose_credits_[0], {&loose_credits_[0]});

  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    const bool has_router = wiring.router_channels(node) != 0;
    if (has_router) {
      RouterPins& router = keep(source.make_router(("node" + std::to_string(node)).c_str(), node));
      router.clk_i(clk_i);
      router.rst_ni(rst_ni);
      routers_.add(router);
    } else {
      routers_.skip_number();
    }
    gated_interfaces_.push_back(&keep(std::make_unique<GatedInterface>(
        config, wiring.link_ports(), wiring.interface_channels(node), has_router)));
    interfaces_.add(*gated_interfaces_.back());
  }
  wiring.for_each_terminal([&](Terminal from) {
    const std::optional<Wire> wire = wiring.wire_from(from);
    wire ? add_wire(*wire, fault, broken_links) : tie_off(end_of(from));
  });
}

// SystemC searches its lists for each object that goes: ports from the back, the rest from the
// front, with the last moved into the gap. In this order every search is short; in another, the
// time grows with the square of the nodes.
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
  end.bind(&RouterPins::flit_o, signal);
  return signal;
}

WireSignal<CreditWires>& Netlist::drive_credits(End end, const WireEnd<CreditWires>& reader) {
  WireSignal<CreditWires>& signal = end.member().credit_o[end.channel];
  signal.connect(bundle_, end.member().wires->credit_o[end.channel], reader);
  end.bind(&RouterPins::credit_o, signal);
  return signal;
}

Netlist::End Netlist::end_of(Terminal terminal) {
  return {terminal.is_router ? routers_ : interfaces_, terminal.node, terminal.channel};
}

void Netlist::tie_off(End end) {
  drive_flits(end, {&loose_flits_.emplace_back()});
  drive_credits(end, {&loose_credits_.emplace_back()});
  end.bind(&RouterPins::flit_i, no_flit_);
  end.bind(&RouterPins::credit_i, no_credit_);
}

void Netlist::join(End from, End to) {
  ClockDomain::Member& sender = from.member();
  ClockDomain::Member& receiver = to.member();
  to.bind(&RouterPins::flit_i,
          drive_flits(from, to.input(receiver.wires->flit_i, receiver.inputs.flits)));
  from.bind(&RouterPins::credit_i,
            drive_credits(to, from.input(sender.wires->credit_i, sender.inputs.credits)));
}

void Netlist::add_wire(const Wire& wire, const std::optional<Fault>& fault,
                       BrokenLinks& broken_links) {
  const LinkTiming& timing = wire.timing;
  const bool is_faulty = fault && wire.link == fault->channel;
  const auto breaker = wire.link ? broken_links.breaker_of(*wire.link) : std::nullopt;
  if (timing.flit_cycles() == 1 && timing.wire.credit_delay == 0 && !is_faulty && !breaker) {
    return join(end_of(wire.from), end_of(wire.to));
  }
  links_.add(keep(std::make_unique<GatedLink>(timing, is_faulty ? fault : std::nullopt, breaker)));
  const End link{links_, links_.size() - 1, 0};
  join(end_of(wire.from), link);
  join(link, end_of(wire.to));
}

template <typename Part>
Part& Netlist::keep(std::unique_ptr<Part> part) {
  Part& kept = *part;
  parts_.emplace_back(std::move(part));
  return kept;
}

}  // namespace flitcube
