#include "app/report/html.h"

#include <map>
#include <string_view>

#include "app/report/page_network.h"
#include "sw/tools/shell_line.h"

namespace flitcube {

// Defined by cmake/report_page.cmake.
std::string_view report_page();
std::string_view plotting_library();

namespace {

// As [first node, count].
Json runs_of(const std::vector<NodeId>& nodes) {
  Json runs = Json::array();
  for (std::size_t first = 0, end = 0; first < nodes.size(); first = end) {
    while (end < nodes.size() && nodes[end] - nodes[first] == end - first) ++end;
    runs.push_back({nodes[first], end - first});
  }
  return runs;
}

// The nodes of each partition that the page will meet, so that it needs no parser of its own.
Json partitions_of(const Topology& topology, const Json& result, const Json& detail) {
  std::map<std::string, Json> partitions;
  const auto add_all = [&](const Json& owner, const char* key) {
    if (!owner.contains(key)) return;
    for (const Json& entry : owner[key]) {
      const auto [place, is_new] = partitions.try_emplace(entry.at("partition"));
      if (!is_new) continue;
      place->second = runs_of(parse_place(topology, place->first).nodes);
    }
  };
  add_all(result, "layout_before");
  add_all(result, "layout");
  add_all(detail, "holdings");
  add_all(detail, "places");
  return Json::object_t(partitions.begin(), partitions.end());
}

// A list of packets has no bound, and the detail has its start.
Json without_packets(const Json& fields) {
  if (!fields.is_object()) return fields;
  Json rest = Json::object();
  for (const auto& field : fields.items()) {
    const bool is_list = field.key() == "packets" && field.value().is_array();
    if (!is_list) rest[field.key()] = without_packets(field.value());
  }
  return rest;
}

// JavaScript would round a 64-bit seed, so such numbers go as text.
void quote_huge_numbers(Json& value) {
  constexpr std::uint64_t kLargestExact = std::uint64_t{1} << 53;
  if (value.is_structured()) {
    for (Json& part : value) quote_huge_numbers(part);
  } else if (value.is_number_unsigned() && value.get<std::uint64_t>() > kLargestExact) {
    value = json_text(value);
  }
}

std::string command_line_of(const Json& result) {
  std::vector<std::string> words{"flitcube", result.at("command")};
  for (const Json& word : result.at("arguments")) words.push_back(word);
  return shell_line(words);
}

// With no `<` in it, no text can end the script element that holds it.
std::string script_safe(const Json& value) {
  std::string safe;
  for (const char letter : json_text(value)) {
    letter == '<' ? safe.append("\\u003c") : safe.append(1, letter);
  }
  return safe;
}

}  // namespace

std::string html_report(const Json& result, const Outcome& outcome, const Topology* topology,
                        const std::vector<LinkDeath>& failed_links) {
  Json report = {{"command_line", command_line_of(result)},
                 {"text", outcome.text},
                 {"result", without_packets(result)},
                 {"detail", outcome.detail},
                 {"figures", outcome.declarations},
                 {"streams", page_streams(outcome, outcome.detail.contains("packets"))}};
  if (topology != nullptr) {
    report["network"] = page_network(*topology, failed_links);
    if (!outcome.observed.activity.empty()) report["channels"] = page_channels(*topology, outcome);
    report["partitions"] = partitions_of(*topology, result, outcome.detail);
  }
  quote_huge_numbers(report);
  std::string page(report_page());
  const auto fill = [&](std::string_view slot, std::string_view text) {
    page.replace(page.find(slot), slot.size(), text);
  };
  // The later slot first, so that users' text is never searched for one.
  fill("REPORT_DATA", script_safe(report));
  fill("PLOTTING_LIBRARY", plotting_library());
  return page;
}

bool pages_have_charts() { return !plotting_library().empty(); }

}  // namespace flitcube
