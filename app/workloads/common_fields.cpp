#include "app/workloads/common_fields.h"

#include <fmt/format.h>

#include "app/terminal/display.h"
#include "app/workloads/reader.h"
#include "sw/base/text.h"
#include "tb/checkers/verdict_figures.h"
#include "tb/measure/load_figures.h"

namespace flitcube {

Geometry geometry_of(const Topology& topology) {
  if (const auto geometry = topology.geometry()) return *geometry;
  throw InputError(
      fmt::format("{} has no partitions for jobs; take cube:N or bh:H,K,S", topology.name()));
}

std::string cube_implied_by(const std::string& option, const std::string& text) {
  const std::string_view place = trimmed(text);
  if (place.empty()) throw InputError(option + " is empty; give a subcube, such as 10x1");
  return place.find(':') != std::string_view::npos ? "" : "cube:" + std::to_string(place.size());
}

Place place_of(const std::string& option, const std::string& text, const Topology& topology) {
  return for_option(option, [&] { return parse_place(topology, text); });
}

std::string vnets_text(const Results& own) {
  using namespace figures;
  const Results* const vnets = own.find(kVnets);
  if (vnets == nullptr || vnets->entries().size() < 2) return "";
  std::vector<std::vector<std::string>> rows{{"virtual network", "packets", "latency"}};
  for (const Results::Entry& entry : vnets->entries()) {
    const auto& vnet = std::get<Results>(entry.value);
    rows.push_back(
        {entry.key, with_commas(vnet[kVnetPackets]), worded(kLatency.wording, vnet[kLatency])});
  }
  return "\n" + format_table(rows);
}

void add_verdict(Outcome& outcome, const Verdict& verdict) {
  Results results;
  report_verdict(verdict, results);
  outcome.add(results);
  outcome.observed.verdict = verdict;
}

}  // namespace flitcube
