#include "app/formats/swf.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "sw/base/text.h"
#include "tests/support/refusal.h"
#include "tests/support/swf_line.h"

namespace flitcube {
namespace {

using testing::ElementsAre;

SwfLog read_lines(const std::vector<std::string>& lines, const std::string& ending = "\n") {
  return read_swf(LineReader::from_text("log.swf", joined(lines, ending)), 128);
}

void expect_refused(const std::vector<std::string>& lines, const std::string& message) {
  EXPECT_REFUSED(read_lines(lines), message);
}

TEST(Swf, SkipsCommentsAndBlankLines) {
  EXPECT_THAT(read_lines({"; Version: 2.2", "", "  ; 1 2 3", swf_line("7", "5", "60", "8")}).jobs,
              ElementsAre(LoggedJob{7, 5, 60, 8}));
}

TEST(Swf, NeedsNoHeaderAndTakesJobZero) {
  EXPECT_THAT(read_lines({swf_line("0", "0", "1", "1")}).jobs, ElementsAre(LoggedJob{0, 0, 1, 1}));
}

TEST(Swf, KeepsSizesThatAreNoPowerOfTwo) {
  EXPECT_EQ(read_lines({swf_line("1", "0", "1", "100")}).jobs.at(0).nodes, 100);
}

TEST(Swf, UsesTheRequestedSizeOnlyIfTheAllocatedOneIsUnknown) {
  EXPECT_THAT(
      read_lines({swf_line("1", "0", "1", "-1", "12"), swf_line("2", "0", "1", "4", "12")}).jobs,
      ElementsAre(LoggedJob{1, 0, 1, 12}, LoggedJob{2, 0, 1, 4}));
}

TEST(Swf, CountsJobsThatCannotRunByCause) {
  const SwfLog log =
      read_lines({swf_line("1", "0", "5", "-1"), swf_line("2", "0", "-1", "-1"),
                  swf_line("3", "0", "5", "0"), swf_line("4", "0", "-1.00", "4"),
                  swf_line("5", "-1", "5", "4"), swf_line("6", "0", "5", "129"),
                  swf_line("7", "0", "5", "4294967297"), swf_line("8", "0", "5", "128")});
  EXPECT_THAT(log.jobs, ElementsAre(LoggedJob{8, 0, 5, 128}));
  EXPECT_THAT(log.skipped, testing::FieldsAre(0, 0, 3, 1, 1, 2));
}

TEST(Swf, SkipsACancelledJobOnlyIfItWasGivenNothing) {
  const SwfLog log = read_lines({swf_line("1", "0", "0", "-1", "16", "5"),
                                 swf_line("2", "3", "-1", "0", "-1", "5"),
                                 swf_line("3", "4", "25", "2", "2", "5")});
  EXPECT_THAT(log.jobs, ElementsAre(LoggedJob{3, 4, 25, 2}));
  EXPECT_EQ(log.skipped.cancelled, 2);
  EXPECT_EQ(log.skipped.total(), 2);
}

TEST(Swf, RunsAPreemptedJobOnceWithOrWithoutItsSummary) {
  const std::string first = swf_line("4", "7", "20", "8", "8", "2");
  const std::string last = swf_line("4", "-1", "50", "8", "8", "4");
  const std::string summary = swf_line("4", "7", "70", "8", "8", "0");
  for (const std::vector<std::string>& lines :
       {std::vector{summary, first, last}, {first, last, summary}, {first, last}}) {
    const SwfLog log = read_lines(lines);
    EXPECT_THAT(log.jobs, ElementsAre(LoggedJob{4, 7, 70, 8}));
    EXPECT_EQ(log.skipped.partial, lines.size() - 1);
  }
}

TEST(Swf, TurnsProcessorsIntoNodesAsTheHeaderSays) {
  const std::pair<const char*, NodeId> cases[] = {{"; MaxNodes: 100\n; MaxProcs: 400", 51},
                                                  {";maxprocs:1,024\n;MaxNodes: 64 (48 16)", 13},
                                                  {"\"; MaxNodes: 10\",,\n;,MaxProcs:,25,", 67},
                                                  {"; MaxNodes: -1\n; MaxProcs: 400", 201},
                                                  {"; Note: MaxNodes: 100\n; MaxProcs: 400", 201}};
  for (const auto& [header, nodes] : cases) {
    const std::string text = header + ("\n" + swf_line("1", "0", "5", "201"));
    EXPECT_EQ(read_swf(LineReader::from_text("log", text), 256).jobs.at(0).nodes, nodes) << header;
    EXPECT_EQ(read_swf(LineReader::from_text("log", text), 256, 100).jobs.at(0).nodes, 3);
  }
}

TEST(Swf, IsReadAsPeopleAndSpreadsheetsSaveIt) {
  const std::string job = swf_line("1", "0", "9", "2");
  std::string with_commas = job;
  std::ranges::replace(with_commas, ' ', ',');
  for (const std::string& text :
       {"Jobs of May 2019\nid submitted waited ran cores\n" + job,
        "# exported\n" + job + " # the first", "id,submitted\n,,,\n" + with_commas + ",,"}) {
    EXPECT_THAT(read_lines({text}).jobs, ElementsAre(LoggedJob{1, 0, 9, 2})) << text;
  }
  expect_refused({job, "id submitted"}, "log.swf:2: a job has 18 fields");
}

TEST(Swf, KeepsDecimalTimesAndRoundsDecimalSizesUp) {
  EXPECT_THAT(
      read_lines({swf_line("1", "0.25", "1.5", "4.00"), swf_line("2", "1", "1", "4.5")}).jobs,
      ElementsAre(LoggedJob{1, 0.25, 1.5, 4}, LoggedJob{2, 1, 1, 5}));
}

TEST(Swf, IgnoresExtraFieldsOfText) {
  EXPECT_THAT(read_lines({swf_line("1", "0", "9", "2") + "\tq_1d [x86,linux] user_17"}).jobs,
              ElementsAre(LoggedJob{1, 0, 9, 2}));
}

TEST(Swf, KeepsUnixTimesAndNumbersPast32Bits) {
  EXPECT_THAT(read_lines({swf_line("5000000001", "1356994806", "4294967299", "2")}).jobs,
              ElementsAre(LoggedJob{5'000'000'001, 1'356'994'806, 4'294'967'299, 2}));
}

TEST(Swf, ReadsWindowsLineEndings) {
  EXPECT_THAT(read_lines({"\xef\xbb\xbf; Note", swf_line("1", "0", "9", "2"), ""}, "\r\n").jobs,
              ElementsAre(LoggedJob{1, 0, 9, 2}));
}

TEST(Swf, SortsBySubmitTimeAndKeepsTiesInFileOrder) {
  std::vector<std::string> lines;
  lines.reserve(40);
  for (int id = 0; id < 40; ++id) {
    lines.push_back(swf_line(std::to_string(id), id % 2 == 0 ? "9" : "3", "1", "1"));
  }
  const SwfLog log = read_lines(lines);
  for (std::size_t place = 0; place < 40; ++place) {
    EXPECT_EQ(log.jobs.at(place).id, place < 20 ? 2 * place + 1 : 2 * (place - 20));
  }
}

TEST(Swf, KeepsJobsThatRunForNoTime) {
  EXPECT_THAT(read_lines({swf_line("1", "4", "0", "2")}).jobs, ElementsAre(LoggedJob{1, 4, 0, 2}));
}

TEST(Swf, NamesTheFileLineAndFieldOfAMalformedJob) {
  expect_refused({"; Note", "1 0 -1 10 4"}, "log.swf:2: a job has 18 fields");
  expect_refused({swf_line("one", "0", "1", "1")}, "log.swf:1: field 1 (job id) is 'one'");
  expect_refused({"", swf_line("1", "nan", "1", "1")}, "log.swf:2: field 2 (submit time)");
  expect_refused({swf_line("1", "0", "1e999", "1")}, "log.swf:1: field 4 (run time)");
  expect_refused({swf_line("1", "0", "1", "4x")}, "log.swf:1: field 5 (processors allocated)");
}

TEST(Swf, RefusesALogWithoutJobs) { expect_refused({"; Note"}, "log.swf: the log holds no job"); }

}  // namespace
}  // namespace flitcube
