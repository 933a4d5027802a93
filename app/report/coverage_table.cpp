#include "app/report/coverage_table.h"

#include <map>
#include <vector>

#include "app/terminal/display.h"
#include "sw/base/text.h"

namespace flitcube {

std::string coverage_table(const Coverage& coverage) {
  struct Group {
    std::size_t bins = 0;
    std::vector<std::string> missed;
  };
  std::map<std::string, Group> groups;
  for (const auto& [bin, hits] : coverage) {
    const std::size_t dot = bin.find('.');
    Group& group = groups[bin.substr(0, dot)];
    ++group.bins;
    if (hits == 0) group.missed.push_back(bin.substr(dot + 1));
  }
  std::vector<std::vector<std::string>> rows{{"coverage", "bins", "hit", "never hit"}};
  for (const auto& [name, group] : groups) {
    rows.push_back({name, std::to_string(group.bins),
                    std::to_string(group.bins - group.missed.size()),
                    group.missed.empty() ? "none" : joined(group.missed, " ")});
  }
  return format_table(rows);
}

}  // namespace flitcube
