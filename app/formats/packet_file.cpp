#include "app/formats/packet_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "sw/base/named.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"
#include "tb/send/row_routes.h"

namespace flitcube {
namespace {

enum PacketColumn : std::uint8_t {
  kCycle,
  kSource,
  kTarget,
  kBytes,
  kRoute,
  kId,
  kAfter,
  kClasses
};

std::vector<CsvColumn> packet_columns() {
  return {{"cycle"},        {"source"},    {"target"},       {"bytes"},
          {"route", false}, {"id", false}, {"after", false}, {"classes", false}};
}

NodeId parse_node(std::string_view text, std::string_view what, const Topology& topology) {
  return static_cast<NodeId>(parse_integer(text, what, 0, topology.node_count() - 1));
}

// A spreadsheet saves 7 as 7.0 in a column that has empty cells, and as 7 in a full one.
std::string plain_id(std::string_view id) {
  const std::size_t point = id.find_first_not_of("0123456789");
  const bool whole = point != 0 && point != std::string_view::npos && id.substr(point) == ".0";
  return std::string(whole ? id.substr(0, point) : id);
}

VcClass parse_class(std::string_view word) {
  static constexpr auto kNames = std::to_array<Named<VcClass>>({{"any", VcClass::kAny, ""},
                                                                {"lower", VcClass::kLower, ""},
                                                                {"upper", VcClass::kUpper, ""},
                                                                {"first", VcClass::kFirst, ""}});
  return row_named(kNames, word, "a class").value;
}

// One word stands for every hop.
void set_classes(std::string_view text, std::optional<Route>& route) {
  const std::vector<std::string_view> words = split(text, " \t");
  if (words.empty()) return;
  if (!route) {
    throw InputError("classes are for the hops of a route, and this row gives no route");
  }
  if (words.size() != 1 && words.size() != route->size()) {
    throw InputError(fmt::format(
        "there are {} classes for a route of {} hops; give one for each hop, or one for all",
        words.size(), route->size()));
  }
  const VcClass first = parse_class(words[0]);
  for (std::size_t hop = 0; hop < route->size(); ++hop) {
    (*route)[hop].vc_class = words.size() == 1 ? first : parse_class(words[hop]);
  }
}

}  // namespace

PacketReader::PacketReader(LineReader lines, const Topology& topology)
    : csv_(std::move(lines), packet_columns()), topology_(topology) {}

std::optional<PacketRow> PacketReader::next() {
  if (!csv_.next()) return std::nullopt;
  return lines().at_line([this] { return parse_row(); });
}

PacketRow PacketReader::parse_row() const {
  PacketRow row;
  row.id = plain_id(csv_.cell(kId));
  row.after = plain_id(csv_.cell(kAfter));
  row.cycle = parse_integer(csv_.cell(kCycle), "cycle", 0, kMaxCycle);
  row.source = parse_node(csv_.cell(kSource), "source", topology_);
  row.target = parse_node(csv_.cell(kTarget), "target", topology_);
  require_endpoint(topology_, row.source);
  require_endpoint(topology_, row.target);
  row.bytes = static_cast<ByteCount>(parse_bytes(csv_.cell(kBytes), "bytes", kMaxImageBytes));
  row.route = parse_route(row.source, row.target);
  set_classes(csv_.cell(kClasses), row.route);
  return row;
}

std::optional<Route> PacketReader::parse_route(NodeId source, NodeId target) const {
  std::vector<NodeId> nodes;
  for (const std::string_view word : split(csv_.cell(kRoute), " \t")) {
    nodes.push_back(parse_node(word, "a node of the route", topology_));
  }
  if (nodes.empty()) return std::nullopt;
  if (nodes.size() - 1 > kMaxRouteHops) {
    throw InputError(fmt::format("the route is past the limit of {} hops", kMaxRouteHops));
  }
  if (nodes.front() != source || nodes.back() != target) {
    throw InputError(fmt::format(
        "the route runs from {} to {}; it must start at the source, {}, and end at the target, {}",
        nodes.front(), nodes.back(), source, target));
  }
  for (std::size_t step = 1; step + 1 < nodes.size(); ++step) {
    if (topology_.has_router(nodes[step])) continue;
    throw InputError(
        fmt::format("the route passes through node {}, which has no router", nodes[step]));
  }
  return topology_.route_through(nodes);
}

void PacketSurveyor::add(const PacketRow& row, const LineReader& lines) {
  ++survey_.rows;
  latest_ = std::max(latest_, row.cycle);
  survey_.disorder = std::max(survey_.disorder, latest_ - row.cycle);

  const std::size_t after = row.after.empty() ? kNone : index_of(row.after);
  if (after != kNone && names_[after].awaited_at == 0) names_[after].awaited_at = lines.line();
  if (row.id.empty()) return;
  Name& name = names_[index_of(row.id)];
  if (name.line != 0) {
    throw lines.error(
        fmt::format("the id {} is already used on line {}", excerpt(row.id), name.line));
  }
  name.line = lines.line();
  name.after = after;
}

PacketSurvey PacketSurveyor::finish(const std::string& file_name) {
  for (const Name& name : names_) {
    if (name.line == 0) {
      throw InputError(fmt::format("{}:{}: after is {}, and no row has that id", file_name,
                                   name.awaited_at, excerpt(*name.text)));
    }
    if (name.awaited_at != 0) survey_.awaited.insert(*name.text);
  }
  refuse_loops(file_name);
  return std::move(survey_);
}

std::size_t PacketSurveyor::index_of(const std::string& id) {
  const auto [entry, is_new] = indexes_.try_emplace(id, names_.size());
  if (is_new) names_.push_back({&entry->first});
  return entry->second;
}

void PacketSurveyor::refuse_loops(const std::string& file_name) const {
  std::vector<std::size_t> reached_from(names_.size(), kNone);
  for (std::size_t start = 0; start < names_.size(); ++start) {
    std::size_t at = start;
    for (; at != kNone && reached_from[at] == kNone; at = names_[at].after)
      reached_from[at] = start;
    if (at != kNone && reached_from[at] == start) {
      throw InputError(fmt::format("{}:{}: {} can never be sent: its `after` leads back to itself",
                                   file_name, names_[at].line, excerpt(*names_[at].text)));
    }
  }
}

SendResult send_packet_file(Fabric& fabric, const std::function<LineReader()>& open_file,
                            const SendOptions& options) {
  const RowRoutes routes(fabric, options);
  PacketReader first_pass(open_file(), fabric.topology());
  PacketSurveyor surveyor;
  for (std::uint64_t index = 0; const std::optional<PacketRow> row = first_pass.next(); ++index) {
    first_pass.lines().at_line(
        [&] { return piece_flits(fabric, *row, routes.route_of(*row, index)); });
    surveyor.add(*row, first_pass.lines());
  }
  const PacketSurvey survey = surveyor.finish(first_pass.lines().name());
  PacketReader rows(open_file(), fabric.topology());
  return send_packets(fabric, rows, survey, options);
}

}  // namespace flitcube
