#include "app/formats/msccl.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "sw/base/files.h"
#include "tests/app/experiments/experiment_files.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

std::string ring_schedule() {
  return read_file(source_path("examples/programs/ring.xml"), 1 << 20, kNoContext);
}

// Three ranks send straight to each other, two chunks at a time. A sum arrives in scratch, and is
// added by a block that waits for the others.
std::string direct_schedule(const std::string& collective, bool in_place) {
  const bool gathers = collective == "allgather";
  const bool sums = collective == "reducescatter";
  std::string text = fmt::format("<algo coll='{}' ngpus='3' nchunksperloop='6' inplace='{:d}'>\n",
                                 collective, in_place);
  const auto step = [&](int number, const char* type, const char* from, int at, const char* to,
                        int there, int awaited = -1) {
    text += fmt::format(
        "<step s='{}' type='{}' srcbuf='{}' srcoff='{}' dstbuf='{}' dstoff='{}' cnt='2' depid='{}' "
        "deps='1'/>\n",
        number, type, from, at, to, there, awaited);
  };
  for (int rank = 0; rank < 3; ++rank) {
    text += fmt::format("<gpu id='{}' s_chunks='6'>\n", rank);
    for (int peer = 0; peer < 3; ++peer) {
      if (peer == rank) continue;
      text += fmt::format("<tb id='{0}' send='{0}' recv='{0}' chan='0'>\n", peer);
      step(0, "s", "i", gathers ? 0 : 2 * peer, "o", 0);
      step(1, "r", "i", 0, sums ? "s" : "o", 2 * peer);
      text += "</tb>\n";
    }
    text += "<tb id='9' send='-1' recv='-1' chan='0'>\n";
    step(0, "cpy", "i", gathers ? 0 : 2 * rank, "o", sums ? 0 : 2 * rank);
    for (int peer = 0; sums && peer < 3; ++peer) {
      if (peer == rank) continue;
      step(1 + 2 * peer, "nop", "i", -1, "o", -1, peer);
      step(2 + 2 * peer, "re", "s", 2 * peer, "o", 0);
    }
    text += "</tb>\n</gpu>\n";
  }
  return text + "</algo>\n";
}

class Msccl : public ExperimentFiles {
 protected:
  std::string line_of(const std::string& schedule) const {
    return "collective --topology cube:3 --msccl " + folder_.write("s.xml", schedule);
  }
};

TEST_F(Msccl, GivesTheRightBytesForEachCollectiveInPlaceAndOutOfIt) {
  for (const char* collective : {"allgather", "alltoall", "reducescatter"}) {
    for (const bool in_place : {false, true}) {
      const nlohmann::json result =
          json_of(line_of(direct_schedule(collective, in_place)) + " --bytes 600");
      EXPECT_EQ(result["messages"], 6);
      EXPECT_EQ(result["bytes_verified"], result["op"] == "reduce-scatter" ? 600 : 1800)
          << collective;
    }
  }
}

TEST_F(Msccl, CarriesItsDataInTheSameCyclesOnEveryEngine) {
  const std::string line = line_of(ring_schedule()) + " --bytes 1600 --on nodes:7,0,5,2";
  for (const char* settings : {"", " --set router.switching=cut-through --routing spray"}) {
    const nlohmann::json fast = json_of(line + settings);
    EXPECT_EQ(fast["messages"], 24);
    EXPECT_EQ(fast["bytes_verified"], 6400);
    EXPECT_EQ(json_of(line + settings + " --engine pins")["cycles"], fast["cycles"]);
  }
  EXPECT_EQ(json_of(line + " --topology cube:4 --engine rtl")["cycles"],
            json_of(line + " --topology cube:4")["cycles"]);
}

TEST_F(Msccl, FailsWithoutAnyOneOfItsSteps) {
  const std::string whole = ring_schedule();
  int steps = 0;
  for (std::size_t at = whole.find("<step"); at != whole.npos;
       at = whole.find("<step", at + 1), ++steps) {
    json_of(line_of(std::string(whole).erase(at, whole.find('\n', at) - at)), 1);
  }
  EXPECT_EQ(steps, 28);
}

TEST_F(Msccl, ThatAddsTheWrongChunkNamesTheRankAndTheChunk) {
  const std::string wrong =
      boost::replace_first_copy(ring_schedule(), R"(type="rrs" srcbuf="i" srcoff="3")",
                                R"(type="rrs" srcbuf="i" srcoff="1")");
  EXPECT_THAT(json_of(line_of(wrong), 1)["failed_checks"].dump(),
              HasSubstr("in chunk 3, is wrong at rank 0"));
}

TEST_F(Msccl, RoundsItsBufferUpToWholeChunksAndSaysSo) {
  const nlohmann::json result = json_of(line_of(ring_schedule()) + " --bytes 17 --compare");
  EXPECT_EQ(result["bytes"], 32);
  EXPECT_THAT(result["notices"].dump(), HasSubstr("32 bytes, and not 17"));
  EXPECT_EQ(result["algorithms"].size(), 6);
  EXPECT_EQ(result["algorithms"][1]["nodes"], 4);
}

TEST_F(Msccl, IsAStepOfAJobWhoseDataMoveWithIt) {
  const int once = json_of(line_of(ring_schedule()) + " --bytes 320")["cycles"];
  const std::string job =
      "[job.j]\non = '0xx'\nsteps = 5\nstep = [{ msccl = 's.xml', bytes = 320 }]\n";
  EXPECT_EQ(run(job)["cycles"], 5 * once);
  const nlohmann::json moved =
      run(job + "[migrate.m]\njob = 'j'\nto = '1xx'\nat = 200\nbytes = 999\n")["workloads"]["j"];
  EXPECT_GT(moved["downtime"], 0);
  EXPECT_EQ(moved["bytes_verified"], 5 * 4 * 320);
  expect_refused("[job.j]\non = 'xx'\nstep = [{ msccl = 's.xml', op = 'gather' }]",
                 "is for all-reduce");
}

TEST(MscclFile, ThatIsWrongNamesTheLineAndTheCause) {
  for (const auto& [before, after, cause] : std::vector<std::array<std::string, 3>>{
           {"allreduce", "custom", ":2: coll is 'custom'"},
           {"allreduce\" ngpus=\"4", "allgather\" ngpus=\"3", ":2: each rank has a part"},
           {"ngpus=\"4", "ngpus=\"5", ":2: ngpus is 5, and there are 4"},
           {"gpu id=\"1", "gpu id=\"0", ":14: another <gpu>"},
           {"type=\"s\"", "type=\"put\"", ":5: type is 'put'"},
           {"srcoff=\"0", "srcoff=\"4", ":5: this needs 5 chunks of the buffer i, which has 4"},
           {"srcbuf=\"i", "srcbuf=\"s", ":5: this needs 1 chunks of the buffer s, which has 0"},
           {" cnt=\"1\"", "", ":5: <step> lacks the attribute cnt"},
           {"send=\"1", "send=\"-1", ":5: this step needs a peer"},
           {"depid=\"-1\" deps=\"-1", "depid=\"0\" deps=\"9",
            ":5: this waits for step 9 of block 0"},
           {"depid=\"-1\" deps=\"-1", "depid=\"0\" deps=\"1", ":6: rank 0 can never start this"},
           {"<step", "<stp", ":5: <tb> holds only <step>"},
           {"</tb>", "", ":13: not valid XML"}}) {
    const std::string text = boost::replace_first_copy(ring_schedule(), before, after);
    EXPECT_REFUSED(read_msccl(LineReader::from_text("s.xml", text), 64), "s.xml" + cause);
  }
  const std::string large = direct_schedule("alltoall", false);
  EXPECT_REFUSED(read_msccl(LineReader::from_text("s.xml", large), 1 << 29), "take fewer bytes");
}

}  // namespace
}  // namespace flitcube
