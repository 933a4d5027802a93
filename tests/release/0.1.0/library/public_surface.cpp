// Uses the parts of the public headers that the examples leave out, and prints what it sees.

#include <flitcube/models/config/config.h>
#include <flitcube/models/fabric/fabric.h>
#include <flitcube/models/fabric/fabric_options.h>
#include <flitcube/models/fabric/observations.h>
#include <flitcube/models/fabric/workload.h>
#include <flitcube/models/node/machine.h>
#include <flitcube/models/pins/router_module.h>
#include <flitcube/models/pins/router_pins.h>
#include <flitcube/models/pins/wires.h>
#include <flitcube/models/tlm/tlm_fabric.h>
#include <flitcube/tb/checkers/verdict.h>

#include "sw/base/input_error.h"
#include "sw/base/types.h"
#include "sw/firmware/hal.h"
#include "sw/firmware/packet_format.h"
#include "sw/firmware/subcube.h"
#include "sw/topology/make_topology.h"
#include "sw/topology/partition.h"
#include "sw/topology/topology.h"

#include <algorithm>
#include <array>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

using namespace flitcube;

namespace {

template <typename... Values>
void say(const char* what, const Values&... values) {
  std::cout << what;
  ((std::cout << ' ' << values), ...);
  std::cout << '\n';
}

template <typename Numbers>
std::string list(const Numbers& numbers) {
  std::string text;
  for (const auto number : numbers) text += (text.empty() ? "" : ",") + std::to_string(number);
  return '[' + text + ']';
}

template <typename Action>
bool is_refused(Action action) {
  try {
    action();
  } catch (const InputError&) {
    return true;
  }
  return false;
}

const char* name_of(RunEnd end) {
  if (end == RunEnd::kReachedCycle) return "reached-cycle";
  if (end == RunEnd::kIdle) return "idle";
  return end == RunEnd::kStuck ? "stuck" : "failed";
}

void say_totals(const Fabric& fabric) {
  const Counters counters = fabric.counters();
  say("counters", counters.flit_hops, counters.blocked_cycles, counters.credit_wait_cycles,
      counters.injection_wait_cycles);
  const Census census = fabric.census();
  say("census", census.injected_flits, census.ejected_flits, census.spent_header_flits);
}

// Only for a fabric at rest, since engines differ in how they count what is on a wire.
void say_leftovers(const Fabric& fabric) {
  say("left", fabric.census().buffered_flits, fabric.census().missing_credits);
}

// Five nodes in a row. Port 0 leads down and port 1 up.
class Line final : public Topology {
 public:
  std::string name() const override { return "line"; }
  NodeId node_count() const override { return 5; }
  unsigned port_count() const override { return 2; }
  std::optional<Channel> reverse(Channel channel) const override {
    if (channel.port == 0 && channel.node > 0) return Channel{channel.node - 1, 1};
    if (channel.port == 1 && channel.node < 4) return Channel{channel.node + 1, 0};
    return std::nullopt;
  }
  void append_route(NodeId source, NodeId target, Route& route) const override {
    for (; source < target; ++source) route.push_back({1});
    for (; source > target; --source) route.push_back({0});
  }
};

void networks() {
  const auto banyan = make_topology("bh:3,2,2");
  const Geometry geometry = *banyan->geometry();
  const Partition from = parse_partition(geometry, "0-1:**");
  const Partition to = parse_partition(geometry, "1-2:**");
  say("banyan", banyan->name(), banyan->node_count(), banyan->port_count(),
      list(banyan->nodes_on(0, banyan->route(0, 11))), all_partitions(geometry).size());
  say("partition", to_string(geometry, to), is_valid(geometry, to), from.has_shape_of(to),
      list(nodes_of(geometry, from)), list(targets_of(geometry, from, to)));

  constexpr Subcube kSubcube(0b1000, 0b0101);
  say("subcube", kSubcube.size(), kSubcube.node(2), kSubcube.contains(9),
      kSubcube.overlaps({0, 0b1000}));

  const auto ring = without_links(make_graph("ring", {{0, 1}, {1, 2}, {2, 3}, {3, 0}}), {{0, 1}});
  say("ring", ring->has_failed_links(), list(ring->nodes_on(0, ring->route(0, 1))));

  say("refused", is_refused([] { make_topology("cube:99"); }),
      is_refused([] { validate({.router = {.vcs = 0}}); }), is_refused([] { validate({}); }),
      is_refused([&] {
        ring->route_through({0, 2});
      }));

  const Config config{.router = {.switching = Switching::kCutThrough}, .clock = {.mhz = 4}};
  say("config", config.packet_limit_flits(), config.seconds(1000), config.router.local_channels(3));

  constexpr PacketFormat kFormat(5, 2, 2);
  const Route route = {{4, VcClass::kLower}, {0, VcClass::kUpper}, {2, VcClass::kFirst}, {1}};
  std::array<std::uint8_t, 8> bytes{};
  const auto header = kFormat.write_header(route, bytes);
  say("format", list(header), kFormat.field_bits(), kFormat.placement_flits(),
      kFormat.payload_flits(5), kFormat.hop_at(header, 2) == route[2],
      kFormat.ejects(kFormat.hop_at(header, 4)), vcs_of_class(VcClass::kUpper, 3),
      Placement::decode(Placement{77, 1}.encode()).offset, TlmFabric::address(2, 3));
}

// Three rounds of packets towards node 4, which answers the first that it gets.
class Crowd final : public Workload {
 public:
  explicit Crowd(Fabric& fabric) : fabric_(fabric) {
    for (const Cycle cycle : {0, 3, 60}) fabric.wake_at(cycle, *this);
  }

  std::vector<Cycle> delivered = std::vector<Cycle>(16);

 private:
  void on_wake(Cycle /*now*/) override {
    for (NodeId source = 0; source < 5; ++source) send(source, 4, 3 * source);
  }
  void on_delivery(const Delivery& delivery) override {
    delivered.at(delivery.label) = delivery.delivered;
    if (delivery.label == 0) send(4, delivery.source, 1);
  }
  void send(NodeId source, NodeId target, std::uint32_t flits) {
    const Route route = fabric_.topology().route(source, target);
    fabric_.inject(*this, {source, target, route, flits, sent_++});
  }

  Fabric& fabric_;
  std::uint64_t sent_ = 0;
};

void own_network(Engine engine, const FabricOptions& options) {
  const Line line;
  Fabric fabric(line, {.router = {.flit_bytes = 1, .buffer_flits = 4}, .engine = engine, .seed = 5},
                options);
  Crowd crowd(fabric);
  for (const Cycle until : {Cycle{7}, Cycle{30}, kNever}) {
    const RunEnd end = fabric.run(until);
    say("run", name_of(end), fabric.now(), fabric.packets_in_flight(), fabric.flits_sent({3, 1}));
    say_totals(fabric);
  }
  say_leftovers(fabric);
  say("delivered", list(crowd.delivered), fabric.errors().size(), fabric.mismatch().has_value());

  const Trace& trace = fabric.trace();
  say("trace", trace.packets.size(), trace.uses.size(), trace.truncated);
  for (const ChannelUse& use : trace.uses) {
    const Delivery& packet = trace.packets[use.packet];
    if (packet.label != 6) continue;
    say("use", packet.source, packet.target, packet.hops, packet.flits, packet.created,
        packet.injected, use.from, use.to, +use.port, +use.vc, use.flits, use.first, use.last);
  }
}

void deadlock(Engine engine) {
  const auto square = make_topology("cube:2");
  Fabric fabric(*square, {.engine = engine});
  Workload sender;
  for (const std::vector<NodeId>& path :
       {std::vector<NodeId>{0, 1, 3}, {1, 3, 2}, {3, 2, 0}, {2, 0, 1}}) {
    fabric.inject(sender, {path.front(), path.back(), square->route_through(path), 50});
  }
  const RunEnd end = fabric.run();
  const Verdict verdict = judge(fabric, end);
  say("deadlock", name_of(end), fabric.now(), verdict.ok(), verdict.deadlock.size());
  say_totals(fabric);
  say_leftovers(fabric);
  std::vector<std::array<unsigned, 5>> waits;
  for (const Wait& wait : fabric.waits()) {
    waits.push_back({wait.holds.node, wait.holds.port, wait.vc, wait.wants.node, wait.wants.port});
  }
  std::sort(waits.begin(), waits.end());
  for (const auto& wait : waits) say("wait", list(wait));
}

bool passes_with(const std::optional<Fault>& fault) {
  const Line line;
  Fabric fabric(line, {.engine = Engine::kPins}, {.fault = fault});
  Workload sender;
  fabric.inject(sender, {0, 3, line.route(0, 3), 20});
  return judge(fabric, fabric.run()).ok();
}

// Sends its first 50 bytes to the next node in two parts, and copies what it gets over them.
class PassOn final : public Program {
 public:
  explicit PassOn(Route route) : route_(std::move(route)) {}

  void on_start(Hal& hal) override {
    std::iota(hal.memory().begin(), hal.memory().begin() + 50, 50 * hal.node());
    hal.receive_into(50, 50);
    std::array<std::uint8_t, kMaxFlitBytes> bytes{};
    const auto header = hal.format().write_header(route_, bytes);
    hal.send({.header = header, .from = 0, .bytes = 33});
    hal.send({.header = header, .from = 33, .bytes = 17, .offset = 33, .delay = 40});
  }
  void on_sent(Hal& hal, ByteCount bytes) override { count(hal, bytes); }
  void on_received(Hal& hal, ByteCount /*offset*/, ByteCount bytes) override { count(hal, bytes); }
  void on_copied(Hal& hal) override { hal.signal_done(); }

 private:
  void count(Hal& hal, ByteCount bytes) {
    if ((moved_ += bytes) == 100) hal.copy(0, 50, 50);
  }

  Route route_;
  ByteCount moved_ = 0;
};

// A firmware unit test's stand-in for the node.
class MockHal final : public Hal {
 public:
  NodeId node() const override { return 1; }
  const PacketFormat& format() const override { return format_; }
  std::span<std::uint8_t> memory() override { return memory_; }
  void send(const Send& send) override {
    say("mock send", list(send.header), send.from, send.bytes, send.offset, send.delay);
  }
  void receive_into(Address base, ByteCount bytes) override { say("mock receive", base, bytes); }
  void copy(Address to, Address from, ByteCount bytes) override {
    say("mock copy", to, from, bytes);
  }
  void signal_done() override { say("mock done"); }

 private:
  PacketFormat format_{2, 1, 4};
  std::array<std::uint8_t, 100> memory_{};
};

void firmware_on_a_mock() {
  MockHal hal;
  PassOn pass_on({{1}, {0}});
  Program& program = pass_on;
  program.on_start(hal);
  program.on_sent(hal, 50);
  program.on_received(hal, 0, 50);
  program.on_copied(hal);
}

struct Tally final : MachineMonitor {
  explicit Tally(const Fabric& watched) : fabric(watched) {}
  void on_read(NodeId /*node*/, Address /*address*/, ByteCount bytes) override { read += bytes; }
  void on_write(NodeId /*node*/, Address /*address*/, ByteCount bytes) override { wrote += bytes; }
  void on_done(NodeId node) override { done.at(node) = fabric.now(); }

  const Fabric& fabric;
  ByteCount read = 0;
  ByteCount wrote = 0;
  std::array<Cycle, 4> done{};
};

void two_machines(Engine engine) {
  const auto square = make_topology("cube:2");
  Fabric fabric(*square,
                {.node = {.max_packet_flits = 6, .startup_cycles = 3, .copy_bytes_per_cycle = 8},
                 .engine = engine});
  for (const NodeId step : {1, 2}) {
    std::vector<PassOn> programs;
    for (NodeId node = 0; node < 4; ++node) {
      programs.emplace_back(square->route(node, (node + step) % 4));
    }
    std::vector<NodeSetup> setups;
    for (NodeId node = 0; node < 4; ++node) setups.push_back({node, &programs[node], 100});
    Tally tally(fabric);
    Machine machine(fabric, setups, &tally);
    const Verdict verdict = judge(fabric, fabric.run());
    say("machine", verdict.ok(), machine.errors().size(), machine.signals(), machine.last_signal(),
        machine.bytes_copied(), tally.read, tally.wrote, list(tally.done),
        list(machine.memory(0).subspan(31, 4)), machine.hal(3).node());
    say_totals(fabric);
  }
}

// Links 0 and 1 each bring a packet for link 1, whose credits come back late.
void router_on_its_pins() {
  using namespace sc_core;
  constexpr unsigned kChannels = 4;
  RouterModule router("router", {.buffer_flits = 3, .stages = 2}, 2);
  RouterPins& pins = router;
  sc_signal<bool> clock;
  sc_signal<bool> reset_n;
  sc_vector<sc_signal<FlitWires>> in("in", kChannels);
  sc_vector<sc_signal<FlitWires>> out("out", kChannels);
  sc_vector<sc_signal<CreditWires>> in_credit("in_credit", kChannels);
  sc_vector<sc_signal<CreditWires>> out_credit("out_credit", kChannels);
  pins.clk_i(clock);
  pins.rst_ni(reset_n);
  pins.flit_i(in);
  pins.credit_o(in_credit);
  pins.flit_o(out);
  pins.credit_i(out_credit);
  const auto tick = [&] {
    for (const bool level : {false, true}) {
      clock = level;
      sc_start(1, SC_NS);
    }
  };
  tick();
  reset_n = true;

  std::array<std::uint8_t, 4> header{};
  PacketFormat(2, 1, 4).write_header(Route{{1}, {0}}, header);
  for (unsigned cycle = 0; cycle < 13; ++cycle) {
    for (unsigned link = 0; link < 2; ++link) {
      FlitWires flit;
      if (cycle < 3) {
        flit = {.valid = true, .tail = cycle == 2, .vc = 0, .length = 0, .tag = link};
        flit.data[0] = cycle == 0 ? header[0] : 100 * link + cycle;
      }
      in[link] = flit;
    }
    CreditWires back;
    back.credit = cycle >= 6 && cycle < 9;
    back.ack = 0;
    out_credit[1] = back;
    tick();
    const FlitWires flit = out[1].read();
    const CreditWires second = in_credit[1].read();
    say("pins", cycle, flit.valid, flit.tail, +flit.vc, flit.length, flit.data[0],
        +in_credit[0].read().credit, +second.credit, +second.ack, +second.blocked, +second.starved,
        out[0].read() == FlitWires{});
  }
}

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  networks();
  firmware_on_a_mock();
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    own_network(engine, {.trace = true});
    own_network(engine, {.eject_stall = 0.4});
    deadlock(engine);
    two_machines(engine);
  }
  say("no fault", passes_with(std::nullopt));
  for (const Fault::Kind kind : {Fault::Kind::kCorruptFlit, Fault::Kind::kDropFlit,
                                 Fault::Kind::kDuplicateFlit, Fault::Kind::kLoseCredit}) {
    say("fault", passes_with(Fault{.kind = kind, .channel = {1, 1}, .index = 9}));
  }
  router_on_its_pins();
  return 0;
}
