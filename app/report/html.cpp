#include "app/report/html.h"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>

namespace flitcube {

// Defined by cmake/report_page.cmake.
std::string_view report_page();

namespace {

// Past this, idle links would only grey the picture.
constexpr NodeId kMaxNodesWithLinks = 256;

Json links_of(const Topology& topology) {
  Json links = Json::array();
  if (topology.node_count() > kMaxNodesWithLinks) return links;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned port = 0; port < topology.port_count(); ++port) {
      const auto far = topology.reverse({node, static_cast<Port>(port)});
      if (far && node < far->node) links.push_back({node, far->node});
    }
  }
  return links;
}

Json network_of(const Topology& topology) {
  Json network = {{"name", topology.name()},
                  {"nodes", topology.node_count()},
                  {"ports", topology.port_count()},
                  {"links", links_of(topology)}};
  if (const auto geometry = topology.geometry()) {
    network["levels"] = geometry->levels;
    network["address_bits"] = geometry->address_bits();
  }
  return network;
}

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
Json partitions_of(const Geometry& geometry, const Json& result, const Json& detail) {
  std::map<std::string, Json> partitions;
  const auto add_all = [&](const Json& owner, const char* key) {
    if (!owner.contains(key)) return;
    for (const Json& entry : owner[key]) {
      const auto [place, is_new] = partitions.try_emplace(entry.at("partition"));
      if (!is_new) continue;
      place->second = runs_of(nodes_of(geometry, parse_partition(geometry, place->first)));
    }
  };
  add_all(result, "layout_before");
  add_all(result, "layout");
  add_all(detail, "holdings");
  return Json::object_t(partitions.begin(), partitions.end());
}

template <typename Row, typename Value>
Json column_of(std::span<const Row> rows, Value Row::*member) {
  Json column = Json::array();
  for (const Row& row : rows) column.push_back(row.*member);
  return column;
}

// In columns, which take a third of the room of objects.
Json columns_of(const Trace& trace) {
  std::size_t count = std::min(trace.packets.size(), kMaxPageChannelUses);
  if (trace.uses.size() > kMaxPageChannelUses) {
    count = std::min<std::size_t>(count, trace.uses[kMaxPageChannelUses].packet);
  }
  const std::span packets(trace.packets.data(), count);
  const std::span uses(trace.uses.begin(),
                       std::ranges::lower_bound(trace.uses, count, {}, &ChannelUse::packet));
  return {{"truncated", trace.truncated || count < trace.packets.size()},
          {"packets",
           {{"source", column_of(packets, &Delivery::source)},
            {"target", column_of(packets, &Delivery::target)},
            {"bytes", column_of(packets, &Delivery::bytes)},
            {"created", column_of(packets, &Delivery::created)},
            {"delivered", column_of(packets, &Delivery::delivered)}}},
          {"uses",
           {{"packet", column_of(uses, &ChannelUse::packet)},
            {"from", column_of(uses, &ChannelUse::from)},
            {"to", column_of(uses, &ChannelUse::to)},
            {"first", column_of(uses, &ChannelUse::first)},
            {"last", column_of(uses, &ChannelUse::last)}}}};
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

std::string html_report(const std::string& command, const Json& result, const Json& detail,
                        const Trace& trace, const Topology* topology) {
  // The configuration goes as text, since JavaScript would round a 64-bit seed.
  Json report = {{"command", command},
                 {"config", json_text(result.value("config", Json::object()), 2)},
                 {"result", result},
                 {"detail", detail}};
  // Traffic keeps a trace for --perfetto alone.
  if (command != "traffic") report["trace"] = columns_of(trace);
  if (topology != nullptr) {
    report["network"] = network_of(*topology);
    if (const auto geometry = topology->geometry()) {
      report["partitions"] = partitions_of(*geometry, result, detail);
    }
  }
  constexpr std::string_view kSlot = "REPORT_DATA";
  std::string page(report_page());
  return page.replace(page.find(kSlot), kSlot.size(), script_safe(report));
}

}  // namespace flitcube
