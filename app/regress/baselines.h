#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "app/batch/matrix.h"
#include "app/batch/run_record.h"

namespace flitcube {

// The stored results of a suite. Runs that differ only in their engine share one.
class Baselines {
 public:
  // A file that does not exist yet holds none.
  explicit Baselines(const std::filesystem::path& file);
  // As if `file` held `text`.
  Baselines(std::filesystem::path file, const std::string& text);

  // How the run differs from its baseline; nothing if it does not.
  std::optional<std::string> difference(const std::string& scenario, const Point& point,
                                        const RunRecord& record) const;
  // Makes the run the baseline, unless another has just become it.
  void update(const std::string& scenario, const Point& point, const RunRecord& record);
  // Leaves out those of any other scenario.
  void save(const std::set<std::string>& scenarios) const;

 private:
  using Key = std::pair<std::string, std::string>;

  std::filesystem::path file_;
  std::map<Key, Json> results_;
  std::set<Key> updated_;
};

}  // namespace flitcube
