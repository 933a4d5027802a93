#include "models/monitor/credit_audit.h"

#include <gmock/gmock.h>

#include "models/config/timing.h"
#include "models/pins/kernel.h"
#include "models/pins/router_module.h"
#include "models/router/router.h"
#include "sw/base/input_error.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/random_config.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

std::optional<Violation> audit_of(Router& router, const RouterConfig& config, unsigned links) {
  return audit_router(config, links, 50, 7, [&](RouterWires& wires) { clock_with(wires, router); });
}

// A packet of one flit leaves by link 0, and its credit never comes back.
void lose_a_credit(Router& router, const RouterConfig& config, unsigned links) {
  router.flit_i[links] = {.valid = true, .tail = true, .length = 1, .data = {1}};
  router.clock();
  router.flit_i[links] = {};
  for (unsigned cycle = 0; cycle <= config.stages + head_wait(config); ++cycle) router.clock();
}

TEST(CreditAudit, PassesEveryStockRouterAndFindsOneLeakedCreditInEach) {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const RouterConfig config = random_config(random).router;
    // With 31 links and virtual channels, a flit of one byte holds one field, so headers are spent.
    const unsigned links = trial % 15 == 0 ? 31 : 1 + random.below(4);
    Router sound(config, links);
    const auto alarm = audit_of(sound, config, links);
    ASSERT_FALSE(alarm) << trial << ": " << alarm.value_or(Violation{}).text;

    Router leaky(config, links);
    lose_a_credit(leaky, config, links);
    const Violation leak = audit_of(leaky, config, links).value_or(Violation{});
    ASSERT_THAT(leak.text, HasSubstr("has leaked")) << trial;
    EXPECT_EQ(leak.channel, 0U);
    EXPECT_EQ(leak.cycle, 7U);
  }
}

TEST(CreditAudit, AllowsForTheSpentHeaderOfABuffersOnlyPacket) {
  const RouterConfig config{.flit_bytes = 1,
                            .switching = Switching::kCutThrough,
                            .vcs = 2,
                            .vc_release = VcRelease::kCredit};
  Router sound(config, 4);
  EXPECT_FALSE(audit_of(sound, config, 4));
  Router leaky(config, 4);
  lose_a_credit(leaky, config, 4);
  EXPECT_TRUE(audit_of(leaky, config, 4));
}

TEST(CreditAudit, FindsACreditTooMany) {
  for (const Switching switching : {Switching::kWormhole, Switching::kCutThrough}) {
    Router generous({.buffer_flits = 5, .switching = switching}, 2);
    EXPECT_THAT(audit_of(generous, {.buffer_flits = 4, .switching = switching}, 2)
                    .value_or(Violation{})
                    .text,
                HasSubstr("a credit is invented: in the audit after the run, virtual channel 0 "
                          "filled 5 of the 4 slots of an empty buffer"));
  }
}

TEST(CreditAudit, TakesNoCycleAndEndsTheFabricsLife) {
  const Hypercube cube(2);
  Fabric fabric(cube, {.engine = Engine::kPins});
  Workload owner;
  fabric.inject(owner, {0, 3, cube.route(0, 3), 20});
  EXPECT_THROW(fabric.audit(), InputError);
  fabric.run();
  const Cycle end = fabric.now();
  fabric.audit();
  EXPECT_THAT(fabric.errors(), testing::IsEmpty());
  EXPECT_EQ(fabric.now(), end);
  EXPECT_EQ(fabric.counters().flit_hops, 42U);
  EXPECT_THROW(fabric.run(), InputError);
}

TEST(RouterModule, ReportsTheFirstFlitPastItsCredits) {
  using namespace sc_core;
  const Kernel kernel;
  const Kernel::Scope scope(kernel);
  RouterModule router("router", {.buffer_flits = 3}, 1);
  sc_signal<bool> clock;
  sc_signal<bool> reset_n("reset_n", true);
  sc_vector<sc_signal<FlitWires>> in("in", 2);
  sc_vector<sc_signal<FlitWires>> out("out", 2);
  sc_vector<sc_signal<CreditWires>> in_credit("in_credit", 2);
  sc_vector<sc_signal<CreditWires>> out_credit("out_credit", 2);
  router.clk_i(clock);
  router.rst_ni(reset_n);
  router.flit_i(in);
  router.credit_o(in_credit);
  router.flit_o(out);
  router.credit_i(out_credit);

  // Three flits pass into the next buffer, and three stay in this one.
  in[0] = {.valid = true, .tail = true, .data = {3}};
  const auto tick = [&] {
    for (const bool level : {false, true}) {
      clock = level;
      sc_start(1, SC_NS);
    }
  };
  for (int flit = 0; flit < 6; ++flit) tick();
  EXPECT_THAT(tick, testing::ThrowsMessage<sc_report>(HasSubstr(
                        "router, input link 0: a flit is sent to virtual channel 0 without a")));
}

}  // namespace
}  // namespace flitcube
