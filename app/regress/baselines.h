#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/regress/suite.h"

namespace flitcube {

std::filesystem::path baselines_file(const std::filesystem::path& suite);

// Tells the baselines of one scenario apart.
std::string baseline_label(Point point);

// The stored results of a suite. Runs that differ only in their engine share one.
class Baselines {
 public:
  // A file that does not exist yet holds none.
  explicit Baselines(const std::filesystem::path& file);
  // As if `file` held `text`.
  Baselines(std::filesystem::path file, const std::string& text);

  // How the run differs from its baseline, past the scenario's tolerance.
  std::vector<Shortfall> shortfalls(const Scenario& scenario, const std::string& label,
                                    const RunRecord& record) const;
  // Makes the run the baseline, unless another has just become it.
  void update(const std::string& scenario, const std::string& label, const RunRecord& record);
  // Leaves out those of any other scenario.
  void save(const std::set<std::string>& scenarios) const;

 private:
  using Key = std::pair<std::string, std::string>;

  std::filesystem::path file_;
  std::map<Key, Json> results_;
  std::set<Key> updated_;
};

}  // namespace flitcube
