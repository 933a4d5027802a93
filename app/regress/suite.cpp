#include "app/regress/suite.h"

#include <set>

#include "sw/base/text.h"

namespace flitcube {
namespace {

Matrix matrix_for(const TomlValue& table, const std::vector<Command>& commands,
                  const std::filesystem::path& folder) {
  const bool is_random = table.find("random") != nullptr;
  const TomlValue name = is_random && table.find("command") == nullptr ? TomlValue{.text = "send"}
                                                                       : table.at("command");
  Matrix matrix(command_of(commands, name), folder);
  if (is_random && (matrix.command().name != "send" || table.find("packets") != nullptr)) {
    throw table.at("random").error(
        "random makes the packets of send; leave out command and packets");
  }
  if (matrix.takes("coverage")) matrix.fix({"coverage", "true"});
  return matrix;
}

Scenario read_scenario(const TomlValue& table, const TomlValue* shared, Matrix matrix) {
  Scenario scenario{table.at("name").scalar(), std::move(matrix)};
  const TomlValue* tolerance = table.find("tolerance");
  if (shared != nullptr) {
    if (tolerance == nullptr) tolerance = shared->find("tolerance");
    for (const TomlValue& entry : shared->table()) {
      if (entry.key != "tolerance") scenario.matrix.add(entry);
    }
  }
  for (const TomlValue& entry : table.items) {
    if (entry.key == "expect") {
      scenario.expectation = read_expectation(entry);
    } else if (entry.key == "random") {
      scenario.random = read_random_traffic(entry);
    } else if (entry.key != "name" && entry.key != "command" && entry.key != "tolerance") {
      scenario.matrix.add(entry);
    }
  }
  if (tolerance == nullptr) return scenario;
  if (!scenario.expectation.baseline && table.find("tolerance") != nullptr) {
    throw tolerance->error("tolerance is for baselines; add expect.baseline = true");
  }
  scenario.expectation.tolerance =
      tolerance->located([&] { return parse_real(tolerance->scalar(), "tolerance", 0, 100); });
  return scenario;
}

}  // namespace

std::vector<Scenario> read_suite(LineReader lines, const std::vector<Command>& commands,
                                 const std::vector<Setting>& overrides) {
  const std::filesystem::path file = lines.name();
  const TomlValue root = read_toml(std::move(lines));
  root.require_keys({"matrix", "scenario"});
  std::vector<Scenario> suite;
  std::set<std::string> names;
  double runs = 0;
  for (const TomlValue& table : root.at("scenario").tables()) {
    Scenario& scenario = suite.emplace_back(
        read_scenario(table, root.find("matrix"), matrix_for(table, commands, file.parent_path())));
    if (!names.insert(scenario.name).second) {
      throw table.error("there is already a scenario named " + excerpt(scenario.name));
    }
    for (const Setting& setting : overrides) scenario.matrix.fix(setting);
    require_sane_size(runs += scenario.matrix.size(), table.origin);
  }
  return suite;
}

}  // namespace flitcube
