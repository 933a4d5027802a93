// The ELF files that the model's cores run, on the nodes of `export --nodes dma`.
#include "sw/planner/move_plan.h"
#include "sw/topology/make_topology.h"
#include "tb/migration/framing.h"
#include "tb/migration/replan.h"
#include "tb/migration/timing_of.h"
#include "tests/app/firmware/chatter.h"
#include "tests/app/firmware/exported_machine.h"
#include "tests/app/firmware/on_cores.h"
#include "tests/app/firmware/random_move.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

struct MoveOnRtl {
  std::string network = "cube:2";
  std::string from = "00";
  std::string to = "11";
  ByteCount bytes = 203;
  Strategy strategy = Strategy::kMultipath;
  Config config;
  Transport transport;
  ExportedMachine::Options options;

  // Checks every byte, and without stalls the cycles. Returns the blocked ones.
  std::uint64_t run() {
    config.node.core = CoreKind::kRv32;
    config.router.vc_choice = VcChoice::kKept;
    const auto cube = make_topology(network);
    const Geometry geometry = cube->geometry().value();
    Fabric model(*cube, config);
    Migration migration = migration_of(
        plan_move(*cube, parse_partition(geometry, from), parse_partition(geometry, to), strategy,
                  timing_of(*cube, config), bytes),
        bytes);
    migration.transport = transport;
    if (transport.uses_frames()) replan(model, migration);
    const MigrationResult expected = migrate(model, migration);
    EXPECT_THAT(expected.verdict.failures, testing::IsEmpty());
    const auto [cycles, blocked] = run_exported(model, migration);
    if (options.stalls == 0) {
      EXPECT_EQ(cycles, expected.cycles);
      EXPECT_EQ(blocked == 0, expected.verdict.counters.blocked_cycles == 0);
    }
    return blocked;
  }

  // The host, as MigrationRun is for the model.
  std::pair<Cycle, std::uint64_t> run_exported(const Fabric& model, const Migration& migration) {
    const std::vector<Image> images = images_of(model.topology(), migration, config.seed);
    const std::vector<Wave> waves = waves_of(model.topology(), migration.schedule);
    std::map<NodeId, NodePlan> plans = plan_nodes(images, waves, std::nullopt);
    std::optional<Framing> framing;
    if (transport.uses_frames()) {
      for (const NodeId node : framing.emplace(model, migration).passed_nodes()) plans[node];
    }
    std::vector<NodeSetup> setups;
    for (auto& [node, plan] : plans) {
      if (framing) framing->make_room(plan);
      setups.push_back({.node = node,
                        .memory_bytes = plan.mailbox() + plan.mailbox_bytes,
                        .role = framing ? Role::kFramedMove : Role::kMove});
    }
    options.firmware = shipped_firmware(kNoContext);
    ExportedMachine machine(model.topology(), config, setups, options);
    for (const Image& image : images) image.load(machine.memory(image.from));

    std::size_t next_wave = 0;
    std::size_t busy = 0;
    const auto command = [&](NodeId node, const CommandBytes& order) {
      const NodePlan& plan = plans.at(node);
      if (framing) {
        TransportCommand frames = framing->command();
        frames.work = plan.frames_at();
        frames.epoch = next_wave;
        machine.command(node, plan.mailbox(), CommandBytes(Opcode::kTransport, frames).bytes());
      }
      machine.command(node, plan.mailbox(), order.bytes());
    };
    const auto launch = [&] {
      for (; busy == 0 && next_wave < waves.size();) {
        const Wave& wave = waves[next_wave++];
        for (const Order& order : wave.orders) command(order.node, order.command);
        busy = wave.orders.size();
      }
      return busy == 0;
    };
    for (const auto& [node, plan] : plans) command(node, {Opcode::kSetUp, plan.set_up()});
    launch();
    const Cycle cycles = machine.run([&](NodeId /*node*/) { return --busy == 0 && launch(); });
    for (const Image& image : images) {
      if (image.first_difference(machine.memory(image.to))) throw InputError("a byte is wrong");
    }
    return {cycles, machine.blocked_cycles};
  }
};

TEST(ExportedNodes, MigrateOnAllPathsWithNoBlockedCycleInTheModelsCycles) {
  EXPECT_EQ((MoveOnRtl{"cube:3", "00x", "1x1", 1001}.run()), 0);
}

TEST(ExportedNodes, KeepTheModelsCyclesStepByStep) {
  MoveOnRtl{.strategy = Strategy::kStepwise}.run();
}

// Node 0 gets an image while its own leaves, so it copies that out of the spare buffer.
TEST(ExportedNodes, KeepTheModelsCyclesThroughACopy) {
  MoveOnRtl{.from = "0x", .to = "x0", .bytes = 1500}.run();
}

TEST(ExportedNodes, KeepTheModelsCyclesWithTimersAndAcknowledgements) {
  MoveOnRtl{.network = "cube:1", .from = "0", .to = "1", .bytes = 60, .transport = {.pace = 0.5}}
      .run();
  MoveOnRtl{
      .network = "cube:1", .from = "0", .to = "1", .bytes = 20, .transport = {.reliable = true}}
      .run();
}

TEST(ExportedNodes, KeepTheModelsCyclesOnRandomRouters) {
  const char* wanted = std::getenv("FLITCUBE_TRIALS");
  for (int seed = 0; seed < (wanted != nullptr ? std::stoi(wanted) : 4); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const unsigned stars = random.below(2);
    MoveOnRtl move{.from = random_subcube(random, 2, stars),
                   .to = random_subcube(random, 2, stars),
                   .bytes = static_cast<ByteCount>(random.below(300))};
    while (move.from == move.to) move.to = random_subcube(random, 2, stars);
    move.config = {.router = {.flit_bytes = one_of(random, {1U, 2U, 3U, 4U, 9U, 16U}),
                              .buffer_flits = one_of(random, {8U, 11U, 16U}),
                              .stages = one_of(random, {1U, 3U}),
                              .switching = static_cast<Switching>(seed % 4),
                              .vcs = one_of(random, {1U, 2U, 3U}),
                              .ports = one_of(random, {Ports::kAll, Ports::kOne})},
                   .link = {.cycles = one_of(random, {1U, 4U})},
                   .node = {.inject_cycles = one_of(random, {1U, 2U}),
                            .eject_cycles = one_of(random, {1U, 3U}),
                            .max_packet_flits = one_of(random, {0U, 0U, 20U}),
                            .copy_bytes_per_cycle = one_of(random, {64U, 5U})}};
    move.run();
  }
}

TEST(ExportedNodes, GiveEveryByteAndKeepTheRulesOfAxiWhileMemoryStalls) {
  for (const unsigned stalls : {1U, 2U}) {
    MoveOnRtl{.from = "0x", .to = "x0", .bytes = 700, .options = {.stalls = stalls}}.run();
  }
}

TEST(ExportedNodes, ThatLoseAByteAreCaught) {
  const auto drop_a_strobe = [](SourceFiles& rtl) {
    replace_all(rtl, "{ends, address, strobes, line}", "{ends, address, strobes << 1, line}");
  };
  EXPECT_REFUSED(
      (MoveOnRtl{.network = "cube:1", .from = "0", .to = "1", .options = {.edit = drop_a_strobe}}
           .run()),
      "a byte is wrong");
}

using OwnFirmwareOnRtl = OnCores;

TEST_F(OwnFirmwareOnRtl, PassesMessagesInTheModelsCycles) {
  const std::string elf = compile(R"(
      #include "sw/firmware/rv32/bare_hal.h"
      #include "tests/app/firmware/chatter.h"
      flitcube::Chatter program;
      int main() { flitcube::serve(program); })");
  const auto pair = make_topology("cube:1");
  const Config config{.node = {.core = CoreKind::kRv32}};
  const std::vector<NodeSetup> setups{{0, nullptr, Chatter::kMemoryBytes},
                                      {1, nullptr, Chatter::kMemoryBytes}};
  Fabric fabric(*pair, config, {.firmware = elf});
  const Machine model(fabric, setups);
  fabric.run();
  ASSERT_EQ(model.signals(), 2);
  int signals = 0;
  EXPECT_EQ(
      ExportedMachine(*pair, config, setups, {elf}).run([&](NodeId) { return ++signals == 2; }),
      model.last_signal());
}

}  // namespace
}  // namespace flitcube
