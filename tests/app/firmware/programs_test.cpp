// Users' own programs, on both cores.
#include "models/node/machine.h"
#include "sw/firmware/registers.h"
#include "sw/firmware/sending.h"
#include "sw/topology/make_topology.h"
#include "tb/checkers/verdict.h"
#include "tests/app/firmware/chatter.h"
#include "tests/app/firmware/on_cores.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsEmpty;

// Returns the cycle of the last signal.
Cycle chat(const char* name, const Config& config, const std::string& elf = "") {
  const auto network = make_topology(name, config.router.vcs);
  Fabric fabric(*network, config, {.firmware = elf});
  std::vector<Chatter> programs(network->endpoint_count());
  std::vector<NodeSetup> setups(programs.size());
  for (NodeId node = 0; node < programs.size(); ++node) {
    setups[node] = {node, &programs[node], Chatter::kMemoryBytes};
  }
  const Machine machine(fabric, setups);
  EXPECT_THAT(judge(fabric, fabric.run()).failures, IsEmpty());
  EXPECT_THAT(machine.errors(), IsEmpty());
  EXPECT_EQ(machine.signals(), programs.size());
  return machine.last_signal();
}

TEST(Messages, ArriveWholeAndInOrderOnRandomRouters) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    chat(one_of(random, {"cube:3", "cube:4", "mesh:3x3", "torus:4x3"}), random_config(random));
  }
}

using OwnFirmware = OnCores;

TEST_F(OwnFirmware, PassesMessagesInTheSameCyclesOnEachEngine) {
  const std::string elf = compile(R"(
      #include "sw/firmware/rv32/bare_hal.h"
      #include "tests/app/firmware/chatter.h"
      flitcube::Chatter program;
      int main() { flitcube::serve(program); })");
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    const Cycle ideal = chat("mesh:2x3", config);
    config.node.core = CoreKind::kRv32;
    const Cycle timed = chat("mesh:2x3", config, elf);
    EXPECT_GT(timed, ideal);
    config.engine = Engine::kPins;
    EXPECT_EQ(chat("mesh:2x3", config, elf), timed);
  }
  EXPECT_REFUSED(chat("cube:1", {.node = {.core = CoreKind::kRv32}}), "FabricOptions::firmware");
}

// The timer's event comes 500 cycles after the store. The handler signals, and the program ends.
TEST_F(OwnFirmware, IsInterruptedWhileItComputesOrSleeps) {
  const auto cube = make_topology("cube:1");
  for (const char* idle : {"addi a0,a0,1", "wfi"}) {
    const std::string elf = assemble(fmt::format(
        "la t0,3f;csrw mtvec,t0;li t0,0x800;csrw mie,t0;li t0,500;sw t0,{}(x0);sw t0,{}(x0)\n"
        "csrsi mstatus,8;1:{};beqz s0,1b;sw s0,{done}(x0);csrw mie,x0;wfi\n"
        ".balign 4;3:lw s0,{event}(x0);sw s0,{done}(x0);mret",
        4 * FLITCUBE_DELAY_LOW - 256, 4 * FLITCUBE_TIMER - 256, idle,
        fmt::arg("done", 4 * FLITCUBE_DONE - 256), fmt::arg("event", 4 * FLITCUBE_EVENT - 256)));
    Fabric fabric(*cube, {.node = {.core = CoreKind::kRv32}}, {.firmware = elf});
    const Machine machine(fabric, {{.node = 0}});
    EXPECT_EQ(fabric.run(), RunEnd::kIdle);
    EXPECT_THAT(machine.errors(), IsEmpty());
    EXPECT_EQ(machine.signals(), 2);
    EXPECT_NEAR(machine.last_signal(), 522, 6) << idle;
  }
}

TEST_F(OwnFirmware, ThatTrapsOrRunsAwayFailsTheRunWithNodeAddressAndSymbol) {
  const auto failure_of = [&](const std::string& code) -> std::string {
    return json_of("migrate --from 0x --to 1x --bytes 8 --firmware " + assemble(code),
                   1)["failed_checks"][0];
  };
  EXPECT_EQ(failure_of("nop;lw a0,8(x0)"),
            "the firmware of node 0 trapped at 0x00010002 (_start+0x2): it cannot read the address "
            "0x00000008");
  EXPECT_THAT(failure_of("1:j 1b"), ContainsRegex("node 0 ran away at 0x00010000 ._start"));
  EXPECT_THAT(failure_of("1:csrr a0,mip;j 1b"), ContainsRegex("ran away"));
  EXPECT_THAT(
      failure_of(fmt::format(
          "li a0,0x800;csrw mie,a0;sw a0,{}(x0);1:sw a0,{}(x0);wfi;lw a1,{}(x0);j 1b",
          4 * FLITCUBE_DELAY_LOW - 256, 4 * FLITCUBE_TIMER - 256, 4 * FLITCUBE_EVENT - 256)),
      ContainsRegex("nothing happens"));
  EXPECT_THAT(failure_of("sw x0,-256(x0)"), ContainsRegex("NODE cannot be written"));
  EXPECT_THAT(failure_of("lw a0,-4(x0)"), ContainsRegex("no register at 0xfffffffc"));
  EXPECT_THAT(failure_of(fmt::format("li a0,9;sw a0,{}(x0)", 4 * FLITCUBE_ROUTE_TO - 256)),
              ContainsRegex("trapped.*route to node 9"));
  EXPECT_THAT(failure_of(fmt::format("li a0,1;sw a0,{}(x0);li a0,2;sw a0,{}(x0);sw a0,{}(x0)",
                                     4 * FLITCUBE_TO - 256, 4 * FLITCUBE_BYTES - 256,
                                     4 * FLITCUBE_COPY - 256)),
              ContainsRegex("trapped.*has yet to read"));
  EXPECT_THAT(failure_of("wfi"), ContainsRegex("did not finish"));
  json_of("migrate --from 0x --to 1x --live --dirty-rate 9 --firmware " + assemble("wfi"), 1);
  expect_refusal(run_line("migrate --from 0x --to 1x --firmware " + folder_.write("a.elf", "text")),
                 "a.elf: it is no ELF file");
}

// Sends its `bytes` to offset 0 of `target`, and notes the offsets that arrive.
struct Writer final : Program {
  void on_start(Hal& hal) override {
    hal.receive_into(0, hal.memory().size());
    if (bytes != 0)
      send_over(hal, hal.route_to(target),
                {.bytes = bytes, .delay = delay, .may_overtake = may_overtake});
  }
  void on_received(Hal& /*hal*/, ByteCount offset, ByteCount /*bytes*/) override {
    offsets.push_back(offset);
  }

  NodeId target = 0;
  ByteCount bytes = 0;
  Cycle delay = 0;
  bool may_overtake = false;
  std::vector<ByteCount> offsets;
};

// Node 0 sends to node 7, while stalls and the packets of node 1 hold some of its own up.
bool split_send_keeps_its_order(std::uint64_t seed, bool may_overtake) {
  const auto cube = make_topology("cube:3");
  Fabric fabric(*cube, {.router = {.vcs = 4}, .node = {.max_packet_flits = 6}, .seed = seed},
                {.eject_stall = 0.5});
  std::array<Writer, 2> nodes;
  nodes[0].target = 7;
  nodes[0].bytes = 2000;
  nodes[0].may_overtake = may_overtake;
  const Machine machine(fabric, {{0, &nodes[0], 2000}, {7, &nodes[1], 2000}});
  Workload other;
  for (int packet = 0; packet < 40; ++packet) fabric.inject(other, {1, 7, cube->route(1, 7), 4});
  EXPECT_EQ(fabric.run(), RunEnd::kIdle);
  EXPECT_EQ(nodes[1].offsets.size(), 125);
  return std::ranges::is_sorted(nodes[1].offsets);
}

TEST(SplitSend, KeepsItsOrderOnTheDefaultClassUnlessItMayOvertake) {
  int overtakes = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_TRUE(split_send_keeps_its_order(seed, false));
    overtakes += split_send_keeps_its_order(seed, true) ? 0 : 1;
  }
  EXPECT_GT(overtakes, 0);
}

TEST(Inbox, ThatTwoSendersWriteAtOnceFailsTheRunAndNamesTheBytes) {
  const auto errors_of = [](Cycle delay, Engine engine) {
    const auto square = make_topology("cube:2");
    Fabric fabric(*square, {.engine = engine});
    std::array<Writer, 3> nodes;
    nodes[1].bytes = 64;
    nodes[2].bytes = 32;
    nodes[2].delay = delay;
    const Machine machine(fabric, {{0, &nodes[0], 64}, {1, &nodes[1], 64}, {2, &nodes[2], 64}});
    return judge(fabric, fabric.run()).failures;
  };
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    EXPECT_THAT(errors_of(0, engine),
                ElementsAre(ContainsRegex("bytes 0 to 31 of node 0 .*node 2.*node 1")));
    EXPECT_THAT(errors_of(15, engine), testing::SizeIs(1));
    EXPECT_THAT(errors_of(16, engine), IsEmpty());
  }
}

}  // namespace
}  // namespace flitcube
