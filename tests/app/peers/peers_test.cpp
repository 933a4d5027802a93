#include <gmock/gmock.h>

#include "app/peers/booksim_study.h"
#include "app/peers/noxim_table.h"
#include "sw/topology/hypercube.h"

namespace flitcube {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

BookSimStudy study_of(const std::string& more) {
  return read_booksim(LineReader::from_text(
      "file", "topology = mesh; k = 4; n = 2; routing_function = dor; num_vcs = 2;\n" + more));
}

NoximTable table_of(const std::string& text) {
  return read_noxim_table(LineReader::from_text("table", text), 16);
}

TEST(BookSimFile, DelaysBecomeStagesAndACreditLoop) {
  EXPECT_THAT(study_of("").settings, Contains(Pair("router.stages", "4")));
  const BookSimStudy quick = study_of("routing_delay = 0; speculative = 1; credit_delay = 3;");
  EXPECT_THAT(quick.settings, Contains(Pair("router.stages", "2")));
  EXPECT_THAT(quick.settings, Contains(Pair("link.credit_delay", "3")));
  EXPECT_THAT(study_of("credit_delay = 3;").settings, Contains(Pair("link.credit_delay", "1")));
  EXPECT_THAT(study_of("topology = torus;").settings, Contains(Pair("link.cycles", "2")));
}

TEST(BookSimFile, TheRateCountsPacketsUnlessItSaysFlits) {
  const std::string sizes =
      "packet_size = {{1,6}}; packet_size_rate = {{4,1}}; injection_rate = .1;";
  EXPECT_DOUBLE_EQ(study_of(sizes).spec.rate, 0.2);
  EXPECT_DOUBLE_EQ(study_of(sizes + "injection_rate_uses_flits = 1;").spec.rate, 0.1);
  EXPECT_DOUBLE_EQ(study_of("use_read_write = 1; read_reply_size = 5;").spec.rate, 0.4);
}

TEST(BookSimFile, TheMissingBurstChanceFollowsFromTheRate) {
  const auto burst =
      study_of("injection_process = on_off; burst_alpha = -1.0; burst_beta = 0.1; burst_r1 = 0.5;")
          .spec.burst.value();
  EXPECT_DOUBLE_EQ(burst.on_cycles, 10);
  EXPECT_DOUBLE_EQ(burst.off_cycles, 40);
}

TEST(BookSimFile, NeighborAndTornadoShiftEveryCoordinate) {
  Random random(1);
  const BookSimStudy neighbor = study_of("traffic = neighbor;");
  EXPECT_EQ(neighbor.pattern(neighbor.grid.value()).draw(4 * 1 + 3, random), 4 * 2 + 0U);
  const BookSimStudy tornado = study_of("traffic = tornado; k = 8;");
  EXPECT_EQ(tornado.pattern(tornado.grid.value()).draw(8 * 6 + 1, random), 8 * 1 + 4U);
}

TEST(BookSimFile, EveryKeyIsHonouredOrListed) {
  const BookSimStudy study = study_of("sw_allocator = islip; burst_beta = 0.2; c = 1;");
  EXPECT_THAT(study.honoured,
              testing::ElementsAre("c", "k", "n", "num_vcs", "routing_function", "topology"));
  EXPECT_THAT(study.without_effect,
              testing::ElementsAre(testing::Field(&IdleKey::key, "burst_beta"),
                                   testing::Field(&IdleKey::key, "sw_allocator")));
}

TEST(BookSimFile, ReadsTheSameHoweverItWasSaved) {
  EXPECT_EQ(
      study_of("\r\n// n = 9;\r\n\tVC_BUF_SIZE=4.0 // deep\r\nInternal_Speedup = 1.0;;").settings,
      study_of("vc_buf_size = 4;").settings);
}

TEST(BookSimFile, RefusesByNameWhatItCannotHonour) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"topology = dragonflynew;", "file:2: topology"},
      {"routing_function = min_adapt;", "file:2: routing_function"},
      {"num_vcs = 16;", "file:2: num_vcs"},
      {"topology = torus; num_vcs = 1;", "file:2: num_vcs"},
      {"internal_speedup = 1.5;", "file:2: internal_speedup"},
      {"sim_type = batch;", "file:2: sim_type"},
      {"traffic = hotspot({1,2});", "file:2: traffic"},
      {"packet_size = {1,8};", "file:2: packet_size"},
      {"injection_rate = 1.5;", "file:2: injection_rate"},
      {"seed = time;", "file:2: seed"},
      {"k = 1000; n = 3;", "past the limit"},
      {"routing_delay = 3;", "a router of 6 cycles"},
      {"num_vc = 2;", "file:2: BookSim has no key 'num_vc'; did you mean"},
      {"k = 2 n = 3;", "file:2: expected `key = value;`"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { study_of(bad.first); }, ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
}

TEST(NoximTable, MissingColumnsTakeNoximsDefaults) {
  const NoximTable table = table_of("% flows\n0 1\n2 3 1.35e-005\n4 5 0.1 0.9 10 20 50\n");
  EXPECT_TRUE(table.uses_default);
  EXPECT_THAT(table.flows,
              testing::ElementsAre(testing::FieldsAre(0, 1, 0.01, 0.01, 0, kNever, kNever),
                                   testing::FieldsAre(2, 3, 1.35e-5, 1.35e-5, 0, kNever, kNever),
                                   testing::FieldsAre(4, 5, 0.1, 0.9, 10, 20, 50)));
}

TEST(NoximTable, ReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"\xef\xbb\xbf 4\t5  0.1 -1 10 % late\r\n", "My table\nsrc,dst,pir\n,,\n4,5,0.1,,10,,\n",
        "\"4\";\"5\";0.1;;10", "4 , 5 , 0.1 , 0.1 , 10", "4\t5\t\t0.1\t0.1\t10\t\t"}) {
    EXPECT_THAT(table_of(text).flows,
                testing::ElementsAre(testing::FieldsAre(4, 5, 0.1, 0.1, 10, kNever, kNever)))
        << text;
  }
}

TEST(NoximTable, ValuesEndAtTheFirstWord) {
  for (const char* text :
       {"3 9 0.25 cache to bank 2", "3 9 0.25 bank 2", "3 9 0.25 -2 // hot", "3,9,0.25,,,,,,hot"}) {
    EXPECT_THAT(table_of(text).flows,
                testing::ElementsAre(testing::FieldsAre(3, 9, 0.25, 0.25, 0, kNever, kNever)))
        << text;
  }
}

TEST(NoximTable, APeriodNeedsNoEnd) {
  EXPECT_THAT(table_of("3 9 0.25 -1 30 -1 40").flows,
              testing::ElementsAre(testing::FieldsAre(3, 9, 0.25, 0.25, 30, kNever, 40)));
}

TEST(NoximTable, ABadLineIsNamedAndCrashesNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"7", "table:2: a row is"},
      {"0 16", "table:2: dst"},
      {"-1 2", "table:2: src"},
      {"x y", "table:2: src"},
      {"0 1 n/a 0.5 10", "table:2: pir"},
      {"0 1 0,5", "table:2: pir"},
      {"0 1 1.5", "table:2: pir"},
      {"0 1 0.1 0.1 20 10", "table:2: t_off"},
      {"0 1 0.1 0.1 0 20 10", "table:2: t_period"},
      {"0 1 0.1 0.1 0 20 30 40", "table:2: a row is"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { table_of("0 1\n" + bad.first); },
                ThrowsMessage<InputError>(HasSubstr(bad.second)));
  }
  EXPECT_THAT([] { table_of("% nothing\n"); }, ThrowsMessage<InputError>(HasSubstr("no row")));
}

}  // namespace
}  // namespace flitcube
