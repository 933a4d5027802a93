#include <gmock/gmock.h>

#include "app/batch/run_record.h"
#include "app/commands/commands.h"
#include "models/config/settings.h"
#include "sw/base/text.h"
#include "tests/support/program.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

ProgramResult migrate_with(Arguments more) {
  more.insert(more.begin(), {"migrate", "--from", "00x", "--to", "1x1", "--bytes", "64", "--json"});
  return run_flitcube(more);
}

Json config_with(const Arguments& more) { return Json::parse(migrate_with(more).out)["config"]; }

std::string refusal_of(const ProgramResult& result) {
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  return result.err;
}

TEST(CommandLine, JsonIsOneObjectAndNothingElse) {
  const ProgramResult result = migrate_with({"--engine", "pins"});
  const Json json = Json::parse(result.out);
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["command"], "migrate");
  EXPECT_EQ(json["config"]["topology"], "cube:3");
  EXPECT_EQ("flitcube " + json["version"].get<std::string>() + '\n',
            run_flitcube({"--version"}).out);
}

TEST(CommandLine, SetBeatsConfigWhichBeatsThePreset) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("a.toml", "\xef\xbb\xbf[router]\r\nflit_bytes = 2\r\nstages = 2\r\n");
  const Json config =
      config_with({"--set", "router.stages=3", "--config", file, "--preset", "ipsc2"});
  EXPECT_EQ(config["router"]["switching"], "circuit");
  EXPECT_EQ(config["router"]["flit_bytes"], 2);
  EXPECT_EQ(config["router"]["stages"], 3);
  EXPECT_EQ(config["clock"]["mhz"], 2.8);
}

TEST(CommandLine, TheConfigOfTheJsonReproducesTheRun) {
  const Json first = Json::parse(
      migrate_with({"--preset", "ipsc2", "--fail-link", "0-4", "--seed", "9", "--no-skip"}).out);
  std::string toml;
  for (const auto& entry : first["config"].items()) {
    if (!entry.value().is_object()) toml += entry.key() + " = " + entry.value().dump() + '\n';
    if (!entry.value().is_object()) continue;
    for (const auto& inner : entry.value().items()) {
      toml += entry.key() + "." + inner.key() + " = " + inner.value().dump() + '\n';
    }
  }
  const ScratchFolder folder;
  Json second = Json::parse(migrate_with({"--config", folder.write("a.toml", toml)}).out);
  second["arguments"] = first["arguments"];
  EXPECT_EQ(second, first);
  EXPECT_EQ(first["config"]["failed_links"], Json{"0-4"});
}

TEST(CommandLine, AMisspeltNameGetsTheNearestRightOne) {
  EXPECT_THAT(refusal_of(run_flitcube({"migarte"})), HasSubstr("did you mean migrate?"));
  EXPECT_THAT(refusal_of(migrate_with({"--stratgy", "single"})), HasSubstr("mean --strategy?"));
  EXPECT_THAT(refusal_of(migrate_with({"--set", "router.vc=2"})), HasSubstr("mean router.vcs?"));
  EXPECT_THAT(refusal_of(migrate_with({"--set", "router.switching=circut"})),
              HasSubstr("mean circuit?"));
}

TEST(CommandLine, ErrorsInAConfigFileNameItsLine) {
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& toml) {
    return refusal_of(migrate_with({"--config", folder.write("a.toml", toml)}));
  };
  EXPECT_THAT(refusal("[router]\nvcs = 2\nstagse = 2\n"), HasSubstr("a.toml:3: unknown key"));
  EXPECT_THAT(refusal("\n[router\n"), HasSubstr("a.toml:2: not valid TOML"));
  EXPECT_THAT(refusal("router.vcs = 4294967297\n"), HasSubstr("a.toml:1: router.vcs"));
  EXPECT_THAT(refusal("seed = [1, 2]\n"), HasSubstr("single value"));
  EXPECT_THAT(refusal(joined(Arguments(100'000, "a"), ".") + " = 1"), HasSubstr("10,000 dots"));
  EXPECT_THAT(refusal(joined(Arguments(9'000, "a"), ".") + " = 1"), HasSubstr("16 deep"));
}

TEST(CommandLine, AnOptionThatTheEngineCannotHonourIsRefused) {
  const ScratchFolder folder;
  const std::string vcd = folder.path("a.vcd");
  EXPECT_THAT(refusal_of(migrate_with({"--engine", "fast", "--vcd", vcd})), HasSubstr("pins"));
  EXPECT_THAT(refusal_of(migrate_with({"--engine", "pins", "--rtl-nodes", "0"})), HasSubstr("rtl"));
  EXPECT_THAT(refusal_of(migrate_with({"--vcd-nodes", "0"})), HasSubstr("needs --vcd"));
  EXPECT_THAT(refusal_of(migrate_with({"--rtl-nodes", "8"})), HasSubstr("nodes 0 to 7"));
  EXPECT_EQ(config_with({"--vcd", vcd})["engine"], "pins");
}

TEST(CommandLine, AnOutputNeverOverwritesAnInput) {
  const ScratchFolder folder;
  const std::string file = folder.write("a.toml", "seed = 2\n");
  EXPECT_THAT(refusal_of(migrate_with({"--config", file, "--html", file})), HasSubstr("overwrite"));
  EXPECT_EQ(folder.read("a.toml"), "seed = 2\n");
}

TEST(CommandLine, ANameThatIsNoUtf8StillGivesValidJson) {
  const ScratchFolder folder;
  EXPECT_EQ(config_with({"--config", folder.write("caf\xe9.toml", "seed = 2\n")})["seed"], 2);
}

TEST(CommandLine, OnlyTheLastValueOfAnOptionCounts) {
  const ProgramResult result = migrate_with({"--bytes", "junk", "--bytes", "1.5 KiB"});
  EXPECT_EQ(Json::parse(result.out)["bytes_verified"], 2 * 1536);
}

TEST(CommandLine, AMissingOrClashingOptionIsExplained) {
  EXPECT_THAT(refusal_of(run_flitcube({"paths", "--to", "1"})),
              HasSubstr("needs --from; for example"));
  EXPECT_THAT(refusal_of(run_flitcube({"paths", "--frm=0", "--to", "1"})),
              HasSubstr("mean --from?"));
  EXPECT_THAT(refusal_of(migrate_with({"--compare", "--strategy", "single"})),
              HasSubstr("runs every strategy"));
  EXPECT_THAT(refusal_of(migrate_with({"--routing", "dor"})), HasSubstr("--background"));
}

TEST(CommandLine, BackgroundTrafficTakesARouting) {
  const auto latency_by = [](const std::string& routing) -> double {
    const ProgramResult result =
        migrate_with({"--background", "uniform:0.3", "--set", "router.vcs=2", "--strategy", "ecube",
                      "--routing", routing});
    return Json::parse(result.out)["background"]["latency_alone"]["mean"];
  };
  EXPECT_GT(latency_by("Valiant"), latency_by("dor"));
  EXPECT_EQ(
      migrate_with({"--background", "uniform:0.3", "--set", "router.vcs=2", "--routing", "valiant"})
          .status,
      0);
}

TEST(CommandLine, HelpGivesEverySettingAndOptionWithItsValues) {
  const std::string settings = run_flitcube({"help", "settings"}).out;
  for (const ConfigKey& key : config_keys()) {
    EXPECT_THAT(settings,
                testing::AllOf(HasSubstr(key.name), HasSubstr(key.help), HasSubstr(key.range())));
  }
  for (const Command& command : all_commands()) {
    const std::string help = run_flitcube({"help", command.name}).out;
    for (const Option& option : options_of(command)) {
      EXPECT_THAT(help, testing::AllOf(HasSubstr(option.name), HasSubstr(option.help)));
      for (const std::string& line : option.form.lines) EXPECT_THAT(help, HasSubstr(line));
    }
  }
  // Versions of CLI11 mark a default in either way.
  EXPECT_THAT(run_flitcube({"verify", "-h"}).out,
              testing::AnyOf(HasSubstr("--bytes SIZE=1KiB"), HasSubstr("--bytes SIZE [1KiB]")));
}

TEST(CommandLine, HelpGivesAnExampleForEachCommand) {
  const std::string overview = run_flitcube({"--help"}).out;
  for (const Command& command : all_commands()) {
    const std::string example = "flitcube " + command.name + " " + command.example;
    EXPECT_THAT(command.example, testing::Not(testing::IsEmpty()));
    EXPECT_THAT(overview, HasSubstr(example));
    EXPECT_THAT(run_flitcube({command.name, "--help"}).out, HasSubstr(example));
  }
}

}  // namespace
}  // namespace flitcube
