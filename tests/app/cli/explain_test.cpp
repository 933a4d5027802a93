#include <gmock/gmock.h>

#include <set>

#include "app/batch/run_record.h"
#include "app/cli/explanation.h"
#include "sw/base/text.h"
#include "tests/support/program.h"

namespace flitcube {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsEmpty;

void add_keys(const Json& object, const std::string& prefix, std::set<std::string>& keys) {
  for (const auto& entry : object.items()) {
    const std::string key = prefix + entry.key();
    keys.insert(key);
    if (key == "config" || key == "coverage") continue;
    if (entry.value().is_object()) add_keys(entry.value(), key + ".", keys);
    if (!entry.value().is_array()) continue;
    for (const Json& row : entry.value()) {
      if (row.is_object()) add_keys(row, key + "[].", keys);
    }
  }
}

std::set<std::string> unexplained(const Json& result, const std::string& lines) {
  std::set<std::string> keys;
  add_keys(result, "", keys);
  for (const std::string_view line : split(lines, "\n"))
    keys.erase(std::string(line.substr(0, line.find(' '))));
  return keys;
}

std::set<std::string> unexplained_in(const std::string& command_line) {
  const ScratchFolder folder;
  Arguments words;
  for (const std::string_view part : split(command_line, " ")) {
    std::string& word = words.emplace_back(part);
    if (word == "OUT") word = folder.path("out");
    if (const std::size_t file = word.find("examples/"); file != word.npos)
      word.insert(file, source_path(""));
  }
  words.emplace_back("--json");
  const Json result = Json::parse(run_flitcube(words).out);
  words.back() = "--explain";
  return unexplained(result, run_flitcube(words).out);
}

TEST(Explain, GivesAKeysValueUnitAndMeaning) {
  const ProgramResult result =
      run_flitcube({"migrate", "--from", "00x", "--to", "11x", "--bytes", "64", "--explain"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, ContainsRegex("\nbytes_verified +128 +bytes +[a-z]"));
  EXPECT_THAT(result.out, ContainsRegex("\nphases.suspend +0 +cycles +[^\n]*suspend"));
  EXPECT_EQ(run_flitcube({"paths", "--from", "0", "--to", "1", "--explain", "--json"}).status, 2);
}

TEST(Explain, AKeyWithoutADeclarationIsMissed) {
  const Json result{{"rows", Json::array({{{"known", 1}, {"stray", 2}}})}};
  const Json figure{{"unit", ""}, {"meaning", "something"}};
  EXPECT_THAT(unexplained(result, explanation(result, {{"rows", figure}, {"rows.known", figure}})),
              ElementsAre("rows[].stray"));
}

TEST(Explain, EveryKeyOfEveryCommandIsDeclared) {
  for (const char* line : {
           "run examples/experiments/two-tenants.toml --alone",
           "run examples/experiments/control-and-bulk.toml --coverage",
           "migrate --from 000x --to 111x --bytes 1KiB --compare --background uniform:0.1",
           "migrate --from 00x --to 11x --bytes 4KiB --live --dirty-rate 1 --fail-link 0-4@50",
           "compact --layout examples/layouts/nasa-waiting-16.csv --background uniform:0.1",
           "collective --topology cube:2 --op all-reduce --compare",
           "send --topology mesh:8x8 --packets examples/packets/weights.csv",
           "send --topology cube:2 --packets examples/packets/square.csv --check-routes",
           "send --topology cube:2 --netrace examples/traces/reads.tra.bz2",
           "send --topology cube:2 --goal examples/programs/halo.goal",
           "traffic --topology cube:3 --pattern hotspot:0:1 --reply-flits 2 --find-saturation",
           "traffic --booksim examples/traffic/cube.booksim --cycles 100",
           ("paths --from 0000000x --to 0000011x --links "
            "examples/networks/chiplets-256/cube.links.csv"),
           "verify --topology cube:2",
           "sweep examples/sweeps/latency.toml --out OUT --topology cube:2",
           "topology --topology file:examples/networks/chiplet-cube-16.csv --check-routes",
           "replay examples/logs/synthetic.swf --topology cube:6 --compaction serial --bytes 64",
           "fragmentation --topology cube:4 --jobs 1000",
           "synth --estimate --topology cube:2",
           "export --topology cube:1 --out OUT",
           "regress examples/regress/shrinking.toml --out OUT",
       }) {
    EXPECT_THAT(unexplained_in(line), IsEmpty()) << line;
  }
}

TEST(Explain, EveryKeyOfARefutedProofIsDeclared) {
  EXPECT_THAT(unexplained_in("prove --topology cube:1 --set router.flit_bytes=1 --set "
                             "router.buffer_flits=1 --set router.arbiter=fixed --max-wait 1"),
              IsEmpty());
}

}  // namespace
}  // namespace flitcube
