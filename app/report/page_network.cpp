#include "app/report/page_network.h"

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "app/energy/energy_output.h"
#include "app/formats/channels_csv.h"
#include "sw/topology/parallel_links.h"

namespace flitcube {
namespace {

// Past this, the links of a regular network would only grey the picture.
constexpr NodeId kMaxNodesWithLinks = 1024;

Json links_of(const Topology& topology) {
  Json links = Json::array();
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned port = 0; port < topology.port_count(); ++port) {
      const auto far = topology.reverse({node, static_cast<Port>(port)});
      if (far && node < far->node) links.push_back({node, far->node});
    }
  }
  return links;
}

// Null for never. Packets of other traffic may be older than `origin`.
Json cycle_since(Cycle origin, Cycle cycle) {
  return cycle == kNever ? Json() : Json(static_cast<std::int64_t>(cycle - origin));
}

// [source, target, first, last, [[from, to, first, last], ...], flits that arrived]: a third of the
// room of objects.
Json stream_row(const Stream& stream, Cycle origin) {
  Json uses = Json::array();
  for (const ChannelUse& use : stream.uses) {
    uses.push_back(
        {use.from, use.to, cycle_since(origin, use.first), cycle_since(origin, use.last)});
  }
  const bool has_arrived = stream.packets > 0 && stream.last != kNever;
  const std::uint32_t flits = stream.uses.empty() ? 1 : stream.uses.back().flits;
  return {stream.source,
          stream.target,
          cycle_since(origin, stream.first),
          cycle_since(origin, stream.last),
          std::move(uses),
          has_arrived ? flits : 0};
}

// The first packets, whole.
Json packet_rows(const Trace& trace) {
  Json rows = Json::array();
  auto use = trace.uses.begin();
  for (const Delivery& packet : trace.packets) {
    const auto end = std::find_if(
        use, trace.uses.end(), [&](const ChannelUse& next) { return next.packet != rows.size(); });
    const auto uses = static_cast<std::size_t>(end - trace.uses.begin());
    if (std::max(uses, rows.size()) > kMaxPageChannelUses) break;
    rows.push_back(stream_row(
        {packet.source, packet.target, 1, packet.injected, packet.delivered, {use, end}}, 0));
    use = end;
  }
  return rows;
}

// Too many streams are thinned by sender, and not cut off in time, so a run is shown to its end.
Json thinned_streams(const std::vector<Stream>& streams, Cycle origin) {
  std::map<NodeId, std::size_t> rank_of;
  std::size_t uses = 0;
  for (const Stream& stream : streams) {
    rank_of.try_emplace(stream.source, rank_of.size());
    uses += stream.uses.size();
  }
  const std::size_t stride = uses / (kMaxPageChannelUses + 1) + 1;
  Json rows = Json::array();
  for (const Stream& stream : streams) {
    if (rank_of[stream.source] % stride == 0) rows.push_back(stream_row(stream, origin));
  }
  return {{"rows", std::move(rows)}, {"sender_stride", stride}};
}

}  // namespace

Json page_network(const Topology& topology, const std::vector<LinkDeath>& failed_links) {
  Json network = {{"name", topology.name()},
                  {"nodes", topology.node_count()},
                  {"endpoints", topology.endpoint_count()},
                  {"sides", topology.sides()},
                  {"links", Json::array()},
                  {"failed", Json::array()}};
  const auto geometry = topology.geometry();
  if (geometry) {
    network["levels"] = geometry->levels;
    network["address_bits"] = geometry->address_bits();
  }
  // Any other network is laid out by its links.
  const bool is_regular = geometry || !topology.sides().empty();
  if (!is_regular || topology.node_count() <= kMaxNodesWithLinks) {
    network["links"] = links_of(topology);
  }
  for (const auto& [a, b, cycle] : failed_links) {
    network["failed"].push_back({{"from", a}, {"to", b}, {"cycle", cycle_since(0, cycle)}});
  }
  return network;
}

Json page_channels(const Topology& topology, const Outcome& outcome) {
  std::vector<ChannelRow> channels =
      channel_rows(topology, outcome.observed.activity, outcome.observed.cycles);
  // Of the channels inside nodes, only the busiest is wanted.
  std::ranges::stable_sort(channels, std::greater(), &ChannelRow::busy);
  const auto is_inside = [](const ChannelRow& row) { return row.from == row.to; };
  const auto inside = std::ranges::find_if(channels, is_inside);
  Json table{{"cycles", outcome.observed.cycles}};
  if (inside != channels.end()) {
    table["inside"] = {{"node", inside->from}, {"kind", inside->kind}, {"busy", inside->busy}};
  }
  std::erase_if(channels, is_inside);
  table["count"] = channels.size();
  table["columns"] = {"from", "to", "kind", "flits", "busy", "blocked", "starved"};
  const SpentEnergy* const spent = outcome.energy.attached<SpentEnergy>();
  if (spent != nullptr) table["columns"].push_back("link_pj");
  const bool has_parallels = has_parallel_links(topology);
  if (has_parallels) table["columns"].push_back("nth");
  Json rows = Json::array();
  for (const ChannelRow& row :
       std::span(channels).first(std::min(channels.size(), kMaxPageChannels))) {
    rows.push_back({row.from, row.to, row.kind, row.flits, row.busy, row.blocked, row.starved});
    if (spent != nullptr) rows.back().push_back(spent->link_pj[row.index]);
    if (!has_parallels) continue;
    const std::vector<Port> ports = ports_between(topology, row.from, row.to);
    rows.back().push_back(std::ranges::find(ports, row.port) - ports.begin());
  }
  table["rows"] = std::move(rows);
  return table;
}

Json page_streams(const Outcome& outcome, bool of_packets) {
  const Trace& trace = outcome.observed.trace;
  Json streams = thinned_streams(trace.streams, outcome.moves_began);
  streams["origin"] = outcome.moves_began;
  streams["pause"] = trace.stream_pause;
  if (of_packets) {
    streams["rows"] = packet_rows(trace);
    streams["is_cut"] = trace.truncated || streams["rows"].size() < trace.packets.size();
  }
  Json stuck = Json::array();
  if (outcome.fields.value("deadlock", false)) {
    for (const Stream& packet : trace.undelivered) {
      stuck.push_back(stream_row(packet, outcome.moves_began));
    }
  }
  streams["stuck"] = std::move(stuck);
  return streams;
}

}  // namespace flitcube
