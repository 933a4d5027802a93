#include "app/formats/packet_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/networks/node_names.h"
#include "sw/base/named.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/parallel_links.h"
#include "sw/topology/place.h"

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
  kClasses,
  kDelay,
  kVnet
};

std::vector<CsvColumn> packet_columns() {
  return {{"cycle"},
          {"source"},
          {"target"},
          {"bytes"},
          {"route", false},
          {.name = "id", .required = false, .is_text = true},
          {.name = "after", .required = false, .is_text = true},
          {"classes", false},
          {"delay", false},
          {"vnet", false}};
}

bool marks_a_place(char letter) {
  return letter == 'x' || letter == 'X' || letter == '*' || letter == ':';
}

// One word stands for every hop.
void set_classes(std::string_view text, PacketRow& row) {
  std::optional<Route>& route = row.route;
  const std::vector<std::string_view> words = split(text, " \t");
  if (words.empty()) return;
  if (!route) {
    if (words.size() > 1)
      throw InputError("a row that gives no route takes one class for all hops");
    row.vc_class = parse_vc_class(words[0]);
    return;
  }
  if (words.size() != 1 && words.size() != route->size()) {
    throw InputError(fmt::format(
        "there are {} classes for a route of {} hops; give one for each hop, or one for all",
        words.size(), route->size()));
  }
  const VcClass first = parse_vc_class(words[0]);
  for (std::size_t hop = 0; hop < route->size(); ++hop) {
    (*route)[hop].vc_class = words.size() == 1 ? first : parse_vc_class(words[hop]);
  }
}

}  // namespace

VcClass parse_vc_class(std::string_view word) {
  static constexpr auto kNames = std::to_array<Named<VcClass>>({{"any", VcClass::kAny, ""},
                                                                {"lower", VcClass::kLower, ""},
                                                                {"upper", VcClass::kUpper, ""},
                                                                {"first", VcClass::kFirst, ""}});
  return row_named(kNames, word, "a class").value;
}

PacketReader::PacketReader(LineReader lines, const Topology& topology,
                           std::optional<PacketSurvey> survey)
    : csv_(std::move(lines), packet_columns()),
      topology_(topology),
      has_parallel_links_(has_parallel_links(topology)),
      survey_(std::move(survey)) {}

std::optional<PacketRow> PacketReader::next() {
  if (!csv_.next()) return std::nullopt;
  PacketRow row = lines().at_line([this] { return parse_row(); });
  ++rows_;
  return row;
}

NodeId PacketReader::node_in(std::string_view text, std::string_view what) const {
  return parse_node(text, what, topology_, topology_.node_count() - 1);
}

PacketRow PacketReader::parse_row() const {
  PacketRow row;
  parse_waits(row);
  row.cycle = parse_integer(csv_.cell(kCycle), "cycle", 0, kMaxCycle);
  row.source = node_in(csv_.cell(kSource), "source");
  const std::string_view target = csv_.cell(kTarget);
  if (std::ranges::any_of(target, marks_a_place)) {
    row.targets = parse_place(topology_, target).nodes;
  }
  row.target = row.targets.empty() ? node_in(target, "target") : row.targets.back();
  require_endpoint(topology_, row.source);
  require_endpoint(topology_, row.target);
  row.bytes = static_cast<ByteCount>(parse_bytes(csv_.cell(kBytes), "bytes", kMaxImageBytes));
  row.route = parse_route(row);
  if (const std::string_view vnet = csv_.cell(kVnet); !vnet.empty()) {
    row.vnet = parse_integer(vnet, "vnet", 0, kMaxVnets - 1);
  }
  set_classes(csv_.cell(kClasses), row);
  return row;
}

void PacketReader::parse_waits(PacketRow& row) const {
  row.id = plain_id(csv_.cell(kId));
  if (const std::string after = plain_id(csv_.cell(kAfter)); !after.empty()) {
    row.after = ids_in(after, !survey_ || survey_->waiters.contains(after));
  }
  if (survey_ && survey_->waiters.contains(row.id)) row.waiters = survey_->waiters.at(row.id);
  if (const std::string_view delay = csv_.cell(kDelay); !delay.empty()) {
    row.delay = parse_integer(delay, "delay", 0, kMaxOverheadCycles);
  }
}

std::optional<Route> PacketReader::parse_route(PacketRow& row) const {
  std::vector<NodeId> nodes;
  for (const std::string_view word : split(csv_.cell(kRoute), " \t")) {
    nodes.push_back(node_in(word, "a node of the route"));
  }
  if (nodes.empty()) return std::nullopt;
  if (nodes.size() - 1 > kMaxRouteHops) {
    throw InputError(fmt::format("the route is past the limit of {} hops", kMaxRouteHops));
  }
  if (std::ranges::count(row.targets, nodes.back()) != 0) row.target = nodes.back();
  if (nodes.front() != row.source || nodes.back() != row.target) {
    throw InputError(fmt::format(
        "the route runs from {} to {}; it must start at the source, {}, and end at the target, {}",
        nodes.front(), nodes.back(), row.source,
        row.targets.empty() ? std::to_string(row.target) : std::string("any node of its place")));
  }
  for (std::size_t step = 1; step + 1 < nodes.size(); ++step) {
    if (topology_.has_router(nodes[step])) continue;
    throw InputError(
        fmt::format("the route passes through node {}, which has no router", nodes[step]));
  }
  Route route = topology_.route_through(nodes);
  for (std::size_t hop = 0; has_parallel_links_ && hop < route.size(); ++hop) {
    const std::vector<Port> ports = ports_between(topology_, nodes[hop], nodes[hop + 1]);
    route[hop].port = ports[rows_ % ports.size()];
  }
  return route;
}

std::unique_ptr<PacketRows> open_packet_file(const std::function<LineReader()>& open_file,
                                             const Topology& topology, const RowCheck& check) {
  PacketReader first_pass(open_file(), topology);
  PacketSurveyor surveyor;
  for (std::uint64_t index = 0; const std::optional<PacketRow> row = first_pass.next(); ++index) {
    first_pass.lines().at_line([&] { check(*row, index); });
    surveyor.add(*row, first_pass.lines());
  }
  return std::make_unique<PacketReader>(open_file(), topology,
                                        surveyor.finish(first_pass.lines().name()));
}

}  // namespace flitcube
