#include <gmock/gmock.h>

#include <map>
#include <set>

#include "app/io/json.h"
#include "app/peers/booksim_study.h"
#include "sw/base/text.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/channel_dependencies.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A 4 by 4 mesh on line 1, and `more` from line 2 on.
struct Reading {
  explicit Reading(const std::string& more, const std::vector<Setting>& settings = {},
                   const BookSimOptions& options = {})
      : invocation(SharedOptions{.assignments = settings}),
        study(read_booksim(
            LineReader::from_text(
                "file",
                "topology = mesh; k = 4; n = 2; routing_function = dor; num_vcs = 2;\n" + more),
            invocation, options)) {}

  const RouterConfig& router() const { return invocation.config.router; }
  std::string settings() const { return json_text(settings_json(invocation.settings())); }
  std::string notices() const { return joined(study.account.notices, "\n"); }

  std::vector<std::string> idle_keys() const {
    std::vector<std::string> keys;
    for (const IdleKey& idle : study.account.without_effect) keys.push_back(idle.key);
    return keys;
  }

  // The share of each target.
  std::map<NodeId, double> targets_of(NodeId source) const {
    constexpr int kDraws = 2000;
    Random random(1);
    std::map<NodeId, double> shares;
    for (int draw = 0; draw < kDraws; ++draw) {
      shares[study.classes[0].pattern.draw(source, random)] += 1.0 / kDraws;
    }
    return shares;
  }

  Invocation invocation;
  BookSimStudy study;
};

BookSimOptions nearest() { return {.given = {"--nearest"}}; }

auto share(NodeId target, double part) {
  return testing::Pair(target, testing::DoubleNear(part, 0.04));
}

std::vector<std::string> causes_for(const std::string& more) {
  try {
    const Reading reading(more);
  } catch (const InputError& refusal) {
    const std::vector<std::string_view> lines = split(refusal.what(), "\n");
    return {lines.begin(), lines.end()};
  }
  return {};
}

TEST(BookSimGrammar, AFileReadsTheSameHoweverItIsLaidOut) {
  const std::string plain = Reading("vc_buf_size = 4; credit_delay = 2;").settings();
  EXPECT_NE(plain, Reading("").settings());
  for (const char* text :
       {"vc_buf_size\n=\n4\n;credit_delay = // slow\n 2;",
        "vc_buf_size=4;//c\ncredit_delay=2//c;\n;",
        "\r\n// n = 9;\r\n\tVC_BUF_SIZE=4.0 // deep\r\nCredit_Delay = 2e0;;",
        "vc_buf_size = 9; credit_delay = 2; vc_buf_size = 4; watch_out = logs//run;",
        "buf_size = 9; credit_delay = 2"}) {
    EXPECT_EQ(Reading(text).settings(), plain) << text;
  }
}

TEST(BookSimGrammar, AListHasAValueForEachClassAndTheFirstCounts) {
  EXPECT_DOUBLE_EQ(Reading("injection_rate = {0.01};").study.classes[0].rate, 0.01);
  EXPECT_EQ(Reading("packet_size = {{1,\n 8}};").study.classes[0].kinds.size(), 2U);
  const Reading two_classes("packet_size = {3,8}; traffic = {bitcomp,uniform};");
  EXPECT_THAT(two_classes.study.classes[0].kinds,
              ElementsAre(testing::Field(&PacketKind::flits, 3)));
  EXPECT_THAT(two_classes.targets_of(1), ElementsAre(share(14, 1)));
  EXPECT_THAT(two_classes.notices(), HasSubstr("A mix is written {{1,8}}"));
}

TEST(BookSimGrammar, ALaterNumberDoesNotReplaceAList) {
  const Reading reading("injection_rate = {0.25}; injection_rate = 0.5;");
  EXPECT_DOUBLE_EQ(reading.study.classes[0].rate, 0.25);
  EXPECT_THAT(reading.notices(), HasSubstr("does not replace injection_rate"));
}

TEST(BookSimGrammar, ArgumentsAfterTheFirstCountOnlyInBraces) {
  const Reading braced("injection_process = on_off({0.1,0.2});");
  EXPECT_THAT(braced.study.classes[0].burst.value(), testing::FieldsAre(5, 10));
  EXPECT_THAT(braced.notices(), IsEmpty());
  const Reading bare("injection_process = on_off(0.1,0.2);");
  EXPECT_THAT(bare.study.classes[0].burst.value(), testing::FieldsAre(2, 10));
  EXPECT_THAT(bare.notices(), HasSubstr("only the first argument"));
}

TEST(BookSimRefusal, NamesTheKeyAndItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"topology = qtree;", "file:2: topology"},
      {"topology = fattree;", "file:1: routing_function"},
      {"topology = fattree; k = 33; routing_function = nca;", "need 66 ports"},
      {"topology = dragonflynew; routing_function = min;", "file:1: n is '2'"},
      {"topology = dragonflynew; n = 1; routing_function = min; num_vcs = 1;", "file:2: num_vcs"},
      {"topology = flatfly; routing_function = ran_min; c = 4;", "xr times yr"},
      {"topology = flatfly; routing_function = ran_min; x = 3; y = 3;", "must fill rows"},
      {"topology = flatfly; routing_function = ran_min; k = 11; n = 3; x = 1; y = 1;",
       "cycles, past the limit of 1000"},
      {"topology = cmesh; c = 4; xr = 2; yr = 2; k = 3;", "do not pair up"},
      {"topology = cmesh; c = 4; xr = 2; yr = 2; k = 6; routing_function = xy_yx;", "for ever"},
      {"topology = fly; routing_function = dest_tag; link_failures = 1;", "one route for each"},
      {"classes = 65;", "file:2: classes"},
      {"topology = anynet; routing_function = min;", "needs a network_file"},
      {"routing_function = min_adapt;", "file:2: routing_function"},
      {"Num_VCs = 17;", "file:2: Num_VCs"},
      {"topology = torus; num_vcs = 1;", "file:2: num_vcs"},
      {"topology = torus; k = 2;", "file:2: k"},
      {"internal_speedup = 1.5;", "file:2: internal_speedup"},
      {"sim_type = batch;", "file:2: sim_type"},
      {"traffic = hotspot(16);", "file:2: a hotspot"},
      {"traffic = hotspot({{1,2},{1,5000}});", "past the limit of 1000"},
      {"traffic = tornado; xr = 2;", "sends past the 16 nodes"},
      {"k = 3; traffic = bitrev;", "power of two"},
      {"packet_size = {{1,8}}; packet_size_rate = 0;", "file:2: packet_size_rate"},
      {"packet_size = {};", "file:2: packet_size"},
      {"injection_rate = 1.5;", "file:2: injection_rate"},
      {"injection_process = on_off({0.1,0.1,0.1});", "exactly one of"},
      {"seed = never;", "file:2: seed"},
      {"k = 1000; n = 3;", "past the limit"},
      {"st_final_delay = 8;", "st_final_delay, router.stages is '9'"},
      {"num_vc = 2;", "file:2: BookSim has no key 'num_vc'; did you mean"},
      {"My_Log_Level = 1;", "no key 'My_Log_Level'"},
      {"k = 2 n = 3;", "file:2: expected `key = value;`"},
      {"k =\nn = 2;", "file:2: expected `key = value;`"},
      {"A title\nk = 4;", "found 'A title'"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(causes_for(text), ElementsAre(HasSubstr(cause))) << text;
  }
}

TEST(BookSimRefusal, ListsEveryCauseWithTheTopologyFirst) {
  EXPECT_THAT(causes_for("Fork_Key = 1;\nsim_type = batch;\nrouting_function = nca;\n"
                         "internal_speedup = 2.0;\ntopology = tree4;\ntraffic = taper64;"),
              ElementsAre(HasSubstr("file:6: topology is 'tree4'"), HasSubstr("'Fork_Key'"),
                          HasSubstr("file:3: sim_type"), HasSubstr("internal_speedup"),
                          HasSubstr("'taper64'")));
}

TEST(BookSimRefusal, StaysShortForAFileOfAnotherKind) {
  std::string text;
  for (int line = 0; line < 100; ++line) text += "0,1\n";
  const std::vector<std::string> causes = causes_for(text);
  EXPECT_EQ(causes.size(), 31U);
  EXPECT_EQ(causes.back(), "and 70 more");
}

TEST(BookSimClasses, TakeTheirOwnValuesOrTheLastAndShareARate) {
  const std::string file =
      "classes = 3; packet_size = {2,{1,7}}; injection_rate = {0.1,0.025};"
      "traffic = {bitcomp,uniform,uniform};";
  const auto rate = [](double flits) {
    return testing::Field(&TrafficSpec::rate, testing::DoubleNear(flits, 1e-9));
  };
  const Reading reading(file);
  EXPECT_THAT(reading.study.classes, ElementsAre(rate(0.2), rate(0.1), rate(0.1)));
  EXPECT_EQ(reading.study.classes[2].kinds.size(), 2U);
  EXPECT_THAT(reading.targets_of(1), ElementsAre(share(14, 1)));
  EXPECT_THAT(reading.notices(), HasSubstr("take turns by packets"));
  EXPECT_THAT(Reading(file, {}, {.rate = 0.8}).study.classes,
              ElementsAre(rate(0.4), rate(0.2), rate(0.2)));
}

TEST(BookSimClasses, AreRefusedWithPrioritiesOrReplies) {
  EXPECT_THAT(causes_for("classes = 2; priority = class; class_priority = {3,3,1};"), IsEmpty());
  EXPECT_THAT(causes_for("classes = 2; priority = class; class_priority = {0,1};"),
              ElementsAre(HasSubstr("no priority")));
  EXPECT_THAT(causes_for("classes = 2; use_read_write = {0,1};"),
              Contains(HasSubstr("any class may send it")));
}

TEST(BookSimOverrides, AKeyThatIsOverriddenIsNotJudged) {
  const Reading settings("num_vcs = 64; routing_delay = 20; seed = never;",
                         {{"router.vcs", "4"}, {"router.head_cycles", "1"}, {"seed", "7"}});
  EXPECT_EQ(settings.router().vcs, 4U);
  EXPECT_EQ(settings.invocation.config.seed, 7U);
  EXPECT_THAT(settings.study.account.overridden, ElementsAre("num_vcs", "routing_delay", "seed"));

  const Reading options(
      "routing_function = romm; traffic = taper64; injection_rate = 9.0; packet_size = 0;"
      "injection_process = poisson; sample_period = 0;",
      {}, {{"--routing", "--pattern", "--packet-flits", "--burst", "--warmup", "--cycles"}, 0.2});
  EXPECT_THAT(options.study.account.overridden, testing::SizeIs(6));
}

TEST(BookSimOverrides, ACrossbarInputForEachVirtualChannelNeedsNoAllocator) {
  const Reading reading("input_speedup = 2; sw_allocator = pim;", {{"router.crossbar", "per-vc"}});
  EXPECT_THAT(reading.study.account.overridden, ElementsAre("input_speedup", "sw_allocator"));
}

TEST(BookSimOverrides, ATorusStillNeedsTwoClasses) {
  EXPECT_REFUSED(Reading("topology = torus;", {{"router.vcs", "1"}}), "cannot take router.vcs=1");
}

TEST(BookSimKeysAccount, EachKeyStandsInOneList) {
  const Reading reading(
      "sw_allocator = wavefront; vc_allocator = islip; burst_beta = 0.2; c = 4; arb_type = matrix;"
      "channel_width = 8; spec_check_cred = 0; vc_busy_when_full = 1; use_noc_latency = 0;",
      {}, nearest());
  EXPECT_THAT(reading.study.account.honoured,
              ElementsAre("k", "n", "num_vcs", "routing_function", "topology", "vc_allocator"));
  EXPECT_THAT(reading.idle_keys(), ElementsAre("arb_type", "burst_beta", "c", "channel_width",
                                               "spec_check_cred", "use_noc_latency"));
  EXPECT_THAT(reading.study.account.not_modelled, ElementsAre("sw_allocator", "vc_busy_when_full"));
  EXPECT_THAT(reading.notices(), HasSubstr("sw_allocator = 'wavefront'"));
}

std::string first_key(const std::string& text) { return text.substr(0, text.find(' ')); }

TEST(BookSimKeysAccount, WhatChangesBookSimsResultAndNotOursNeedsNearest) {
  for (const std::string text : {"vc_allocator = piggyback;",
                                 "vc_allocator = piggyback; speculative = 1;",
                                 "vc_allocator = select;",
                                 "sw_allocator = islip(2);",
                                 "sw_allocator = pim;",
                                 "sw_allocator = separable_input_first(matrix);",
                                 "sw_allocator = separable_output_first; speculative = 1;",
                                 "spec_check_cred = 0; speculative = 1;",
                                 "spec_sw_allocator = islip; speculative = 1;",
                                 "hold_switch_for_packet = 1; packet_size = {{1,2}};",
                                 "vc_busy_when_full = 1;",
                                 "vc_shuffle_requests = 1;",
                                 "vc_prioritize_empty = 1; vc_allocator = separable_input_first;",
                                 "output_buffer_size = 0;",
                                 "wait_for_tail_credit = yes;",
                                 "num_vcs = 3; topology = torus;",
                                 "num_vcs = 64;",
                                 "internal_speedup = 1.7;",
                                 "output_speedup = 2;",
                                 "buffer_policy = shared;",
                                 "priority = age;",
                                 "routing_function = anca; topology = fattree;",
                                 "routing_function = ugal; topology = flatfly;",
                                 "subnets = 2;",
                                 "routing_function = romm;",
                                 "link_failures = 1;"}) {
    const std::string key = first_key(text);
    EXPECT_THAT(causes_for(text), ElementsAre(testing::AllOf(HasSubstr("file:2: "), HasSubstr(key),
                                                             HasSubstr("--nearest"))));
    const Reading reading(text, {}, nearest());
    EXPECT_THAT(reading.study.account.not_modelled, ElementsAre(key));
    EXPECT_THAT(reading.notices(), HasSubstr(key));
  }
}

TEST(BookSimKeysAccount, NearestDoesNotExcuseWhatHasNoNearest) {
  for (const char* text : {"num_vc = 2;", "topology = qtree;", "routing_function = rom;"}) {
    EXPECT_THROW(Reading(text, {}, nearest()), InputError) << text;
    EXPECT_THAT(causes_for(text), ElementsAre(testing::Not(HasSubstr("--nearest"))));
  }
}

TEST(BookSimKeysAccount, LongStagesAndRandomDrawsRunWithANotice) {
  for (const std::string text :
       {"traffic = randperm;", "input_speedup = 2; num_vcs = 3;",
        "num_vcs = 3; topology = dragonflynew; n = 1; k = 1; routing_function = min;",
        "routing_delay = 2;", "vc_alloc_delay = 2;", "sw_alloc_delay = 3;", "st_prepare_delay = 1;",
        "st_final_delay = 2;"}) {
    const Reading reading(text);
    EXPECT_THAT(reading.study.account.not_modelled, ElementsAre(first_key(text)));
    EXPECT_THAT(reading.notices(), HasSubstr(first_key(text)));
  }
}

TEST(BookSimKeysAccount, WhatChangesNoCycleOfBookSimsRunsWithoutANotice) {
  for (const std::string text :
       {"sim_count = 3;", "latency_thres = 20.0;", "stopping_thres = {0.1};", "sim_power = 1;",
        "measure_stats = 0;", "hold_switch_for_packet = 1;", "output_buffer_size = 2;",
        "hold_switch_for_packet = 1; packet_size = 4; num_vcs = 1;", "vc_prioritize_empty = 1;",
        "vc_shuffle_requests = 1; num_vcs = 1;", "spec_mask_by_reqs = 1; speculative = 1;",
        "vc_busy_when_full = 1; wait_for_tail_credit = 1;"}) {
    const Reading reading(text);
    EXPECT_THAT(reading.idle_keys(), ElementsAre(first_key(text)));
    EXPECT_THAT(reading.notices(), IsEmpty());
  }
  EXPECT_THAT(Reading("warmup_periods = 0; max_samples = 100000;").notices(), IsEmpty());
  EXPECT_THAT(Reading("sw_allocator = islip(4); input_speedup = 2;").notices(), IsEmpty());
}

TEST(BookSimRouter, EachAllocatorHasItsOwnMatching) {
  const RouterConfig router =
      Reading("sw_allocator = separable_input_first; num_vcs = 8; input_speedup = 2;").router();
  EXPECT_EQ(router.switch_matching, Matching::kInputFirst);
  EXPECT_EQ(router.vc_matching, Matching::kOutputFirst);
  EXPECT_EQ(router.input_speedup, 2U);
  EXPECT_EQ(Reading("vc_allocator = separable_input_first(round_robin);").router().vc_matching,
            Matching::kInputFirst);
}

TEST(BookSimRouter, OnlyAHeadWaitsForRoutingAndAVirtualChannel) {
  const auto cycles = [](const std::string& text) {
    const RouterConfig router = Reading(text).router();
    return std::pair{router.stages, router.head_cycles};
  };
  EXPECT_EQ(cycles(""), std::pair(2U, 2U));
  EXPECT_EQ(cycles("routing_delay = 0; speculative = 1;"), std::pair(2U, 0U));
  EXPECT_EQ(cycles("routing_delay = 2; st_prepare_delay = 1;"), std::pair(3U, 3U));
}

TEST(BookSimRouter, AHeaderNeverAddsAFlit) {
  for (const auto& [text, hops] : std::vector<std::pair<std::string, std::size_t>>{
           {"k = 8; channel_width = 8;", 14},
           {"k = 64;", 126},
           {"k = 16; routing_function = valiant;", 60}}) {
    const RouterConfig router = Reading(text).router();
    EXPECT_EQ(PacketFormat(4, router.vcs, router.flit_bytes).header_flits(hops), 1U) << text;
  }
  EXPECT_REFUSED(Reading("k = 500; n = 1;"), "does not fit the widest flit");
}

TEST(BookSimLoad, TheRateCountsPacketsUnlessItSaysFlits) {
  const std::string sizes =
      "packet_size = {{1,6}}; packet_size_rate = {{4,1}}; injection_rate = .1;";
  EXPECT_DOUBLE_EQ(Reading(sizes).study.classes[0].rate, 0.2);
  EXPECT_DOUBLE_EQ(Reading(sizes + "injection_rate_uses_flits = 1;").study.classes[0].rate, 0.1);
  EXPECT_DOUBLE_EQ(
      Reading("use_read_write = 1; read_reply_size = 5;", {}, nearest()).study.classes[0].rate,
      0.4);
}

TEST(BookSimLoad, TheMissingBurstChanceFollowsFromTheRate) {
  const Burst burst =
      Reading("injection_process = on_off; burst_alpha = -1.0; burst_beta = 0.1; burst_r1 = 0.5;")
          .study.classes[0]
          .burst.value();
  EXPECT_DOUBLE_EQ(burst.on_cycles, 10);
  EXPECT_DOUBLE_EQ(burst.off_cycles, 40);
}

TEST(BookSimLoad, ANodeThatIsOnMakesAtMostOnePacketACycle) {
  EXPECT_DOUBLE_EQ(
      Reading("injection_process = on_off; injection_rate = 0.8;").study.classes[0].rate, 0.5);
}

TEST(BookSimLoad, RequestsAndRepliesTakeTheClassesThatHoldTheirRanges) {
  const Reading halves(
      "use_read_write = 1; write_fraction = 0.0; num_vcs = 4; read_request_end_vc = 1;"
      "read_reply_begin_vc = -1; read_reply_end_vc = -1; write_reply_end_vc = 0;");
  EXPECT_EQ(halves.study.classes[0].vc_class, VcClass::kLower);
  EXPECT_EQ(halves.study.classes[0].reply_vc_class, VcClass::kUpper);
  EXPECT_THAT(halves.notices(), IsEmpty());
  EXPECT_THAT(halves.idle_keys(), Contains("write_reply_end_vc"));

  const Reading defaults("use_read_write = 1; num_vcs = 16;", {}, nearest());
  EXPECT_EQ(defaults.study.classes[0].reply_vc_class, VcClass::kUpper);
  EXPECT_THAT(defaults.notices(), HasSubstr("every reply here may take virtual channels 8 to 15"));

  const Reading torus("use_read_write = 1; num_vcs = 16; topology = torus;", {}, nearest());
  EXPECT_EQ(torus.study.classes[0].vc_class, std::nullopt);
  EXPECT_THAT(torus.notices(), HasSubstr("every reply here may take virtual channels 0 to 15"));
}

TEST(BookSimPatterns, SendWhereBookSimsDo) {
  EXPECT_THAT(Reading("traffic = neighbor;").targets_of(4 * 1 + 3), ElementsAre(share(4 * 2, 1)));
  EXPECT_THAT(Reading("traffic = tornado; k = 8;").targets_of(8 * 6 + 1),
              ElementsAre(share(8 * 1 + 4, 1)));
  EXPECT_THAT(Reading("traffic = tornado({16,1});").targets_of(10), ElementsAre(share(1, 1)));
  EXPECT_THAT(Reading("traffic = diagonal;").targets_of(15),
              ElementsAre(share(0, 1.0 / 3), share(15, 2.0 / 3)));
  EXPECT_THAT(Reading("traffic = asymmetric;").targets_of(11),
              ElementsAre(share(3, 0.5), share(11, 0.5)));
  EXPECT_THAT(Reading("traffic = hotspot({{1,2},{30,10}});").targets_of(0),
              ElementsAre(share(1, 0.75), share(2, 0.25)));
  // The second argument is the weight.
  EXPECT_THAT(Reading("traffic = hotspot({1,2});").targets_of(0), ElementsAre(share(1, 1)));
}

TEST(BookSimTorus, GoesEitherWayHalfWayRoundAndTakesTheUpperClassToALowerCoordinate) {
  const Reading reading("topology = torus;");
  Random random(1);
  int rising = 0;
  for (int packet = 0; packet < 400; ++packet) {
    Route route;
    reading.study.classes[0].own_routing->append_route(4 * 0 + 3, 4 * 1 + 1, random, route);
    const Hop across{route.at(0).port, VcClass::kUpper};
    ASSERT_THAT(route, ElementsAre(across, across, Hop{2, VcClass::kLower}));
    rising += across.port == 0 ? 1 : 0;
  }
  EXPECT_NEAR(rising, 200, 30);
}

TEST(BookSimTorus, RoutesArriveAndCannotDeadlock) {
  for (const char* side : {"3", "4", "5", "6"}) {
    const Reading reading(std::string("topology = torus; k = ") + side);
    const Topology& torus = reading.study.topology;
    ChannelDependencies dependencies(torus, 2);
    Random random(1);
    for (NodeId draw = 0; draw < 8 * torus.node_count() * torus.node_count(); ++draw) {
      const NodeId source = draw % torus.node_count();
      const NodeId target = draw / torus.node_count() % torus.node_count();
      Route route;
      reading.study.classes[0].own_routing->append_route(source, target, random, route);
      ASSERT_EQ(torus.nodes_on(source, route).back(), target);
      dependencies.add(source, route);
    }
    EXPECT_FALSE(dependencies.cycle()) << side;
  }
}

TEST(BookSimFailures, TheSeedChoosesLinksThatCutNoNodeOff) {
  const auto links = [](const std::string& more) {
    return Reading("k = 2; n = 3;" + more, {}, nearest()).invocation.shared().failed_links;
  };
  std::set<std::vector<std::string>> draws;
  for (int seed = 0; seed < 10; ++seed) {
    // A tree is left.
    draws.insert(links("link_failures = 5; fail_seed = " + std::to_string(seed)));
  }
  EXPECT_GT(draws.size(), 5U);
  EXPECT_THAT(draws, testing::Each(testing::SizeIs(5)));
  EXPECT_EQ(links("link_failures = 2; seed = 1;"), links("link_failures = 2; seed = 2;"));
  EXPECT_REFUSED(links("link_failures = 6;"), "more than 5 would cut a node");
}

TEST(BookSimFailures, AreNamedAndGiveWayToTheUsersOwn) {
  const std::string file = "k = 2; n = 3; link_failures = 2;";
  const Reading drawn(file, {}, nearest());
  EXPECT_TRUE(drawn.study.topology.has_failed_links());
  EXPECT_THAT(drawn.notices(), HasSubstr(joined(drawn.invocation.shared().failed_links, ", ")));
  EXPECT_THAT(Reading(file, {{"failed_links", "0-1"}}).invocation.shared().failed_links,
              ElementsAre("0-1"));
}

}  // namespace
}  // namespace flitcube
