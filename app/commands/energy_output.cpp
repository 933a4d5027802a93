#include "app/commands/energy_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/energy/measure.h"
#include "app/energy/pricing.h"
#include "app/io/display.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

// One of the two is there.
struct EnergySource {
  std::optional<EnergyTable> table;
  std::optional<CellLibrary> library;
};

namespace {

std::string part_key(unsigned part) { return std::string(Energy::kNames[part]) + "_pj"; }

std::uint64_t hops_in(const Topology& topology, const std::vector<ChannelActivity>& activity) {
  std::uint64_t hops = 0;
  const std::size_t channels = activity.size() / topology.node_count();
  for (std::size_t index = 0; index < activity.size(); ++index) {
    const Channel link{static_cast<NodeId>(index / channels), static_cast<Port>(index % channels)};
    if (link.port < topology.port_count() && activity[index].flits_sent != 0 &&
        joins_routers(topology, link)) {
      hops += activity[index].flits_sent;
    }
  }
  return hops;
}

Json energy_fields(const EnergyTable& table, const Topology& topology, const Config& config,
                   Outcome& outcome) {
  Energy sum;
  Json by_router = Json::array();
  Json& by_part = outcome.detail["energy_by_part"] = Json::array();
  for (const Energy& node :
       price_activity(table, topology, config, outcome.activity, outcome.active_cycles)) {
    sum += node;
    by_router.push_back(node.total());
    by_part.push_back(node.pj);
  }
  const auto hops = static_cast<double>(hops_in(topology, outcome.activity));
  const double seconds = config.seconds(outcome.active_cycles);
  Json fields{{"total_pj", sum.total()},
              {"pj_per_flit_hop", hops > 0 ? Json(sum.total() / hops) : Json()}};
  for (unsigned part = 0; part < Energy::kParts; ++part) fields[part_key(part)] = sum.pj[part];
  fields["routers_pj"] = sum.total() - sum.pj[Energy::kLink];
  fields["cycles"] = outcome.active_cycles;
  fields["power_mw"] = seconds > 0 ? Json(sum.total() * 1e-9 / seconds) : Json();
  if (table.toggle_rate > 0) fields["toggle_rate"] = table.toggle_rate;
  double routers = 0;
  for (NodeId node = 0; node < topology.node_count(); ++node) routers += topology.has_router(node);
  if (table.area_um2 > 0) fields["area_um2"] = routers * table.area_um2;
  fields["by_router_pj"] = std::move(by_router);
  return fields;
}

std::vector<double> link_energies(const EnergyTable& table, const Topology& topology,
                                  const std::vector<ChannelActivity>& activity) {
  std::vector<double> pj(activity.size());
  const std::size_t channels = activity.size() / topology.node_count();
  for (std::size_t index = 0; index < activity.size(); ++index) {
    const Channel link{static_cast<NodeId>(index / channels), static_cast<Port>(index % channels)};
    if (link.port >= topology.port_count()) continue;
    pj[index] = link_energy(table, topology, link, activity[index].flits_sent);
  }
  return pj;
}

}  // namespace

void open_energy_source(Invocation& invocation) {
  const std::optional<std::string>& name = invocation.shared().energy;
  if (!name) return;
  invocation.energy = std::make_shared<EnergySource>();
  if (lower_case(*name) == kStockLibrary) {
    invocation.energy->library.emplace(LineReader(stock_library_file()));
  } else if (lower_case(*name).ends_with(".lib") || lower_case(*name).ends_with(".lib.gz")) {
    invocation.energy->library.emplace(LineReader(*name));
  } else if (invocation.shared().energy_netlist) {
    throw InputError(
        "--energy-netlist needs cells to simulate: give --energy a library, not a table");
  } else {
    invocation.energy->table = read_energy_table(LineReader(*name));
  }
}

void add_energy(Invocation& invocation, Outcome& outcome) {
  if (!invocation.energy || outcome.fields.contains("energy")) return;
  const Topology& topology = *invocation.used_topology();
  const RouterConfig& router = invocation.config.router;
  const unsigned links = topology.port_count();
  std::optional<CellRouter> cells;
  if (const auto& library = invocation.energy->library) {
    cells.emplace(router, links, invocation.fabric, *library);
  }
  const EnergyTable table = cells ? measure_energy_table(*cells, router, links, invocation.fabric)
                                  : invocation.energy->table.value();
  if (!table.router.empty() && table.router != router_description(router, links)) {
    outcome.notices.push_back(fmt::format("The energy table is for another router: {}, and not {}.",
                                          excerpt(table.router),
                                          excerpt(router_description(router, links))));
  }
  Json fields = energy_fields(table, topology, invocation.config, outcome);
  if (cells && outcome.ok && outcome.trace.pins) {
    fields["netlist_pj"] = fields["leakage_pj"].get<double>() +
                           measure_run(*cells, router, topology, *outcome.trace.pins,
                                       outcome.first_active_cycle, outcome.active_cycles);
  }
  outcome.fields["energy"] = std::move(fields);
  if (invocation.shared().html) outcome.link_pj = link_energies(table, topology, outcome.activity);
}

std::string format_joules(double picojoules) {
  for (const char* unit : {"pJ", "nJ", "uJ", "mJ"}) {
    if (picojoules < 999.5) return fmt::format("{:.3g} {}", picojoules, unit);
    picojoules /= 1000;
  }
  return fmt::format("{:.3g} J", picojoules);
}

std::string energy_text(const Json& energy) {
  const double total = energy.at("total_pj");
  std::vector<std::vector<std::string>> rows;
  for (unsigned part = 0; part < Energy::kParts; ++part) {
    const double pj = energy.at(part_key(part));
    std::string name = Energy::kNames[part];
    std::ranges::replace(name, '_', ' ');
    rows.push_back(
        {"  " + name, format_joules(pj), fmt::format("{:.1f}%", total > 0 ? 100 * pj / total : 0)});
  }
  std::string text = fmt::format("\nEnergy: {} in {} cycles", format_joules(total),
                                 with_commas(energy.at("cycles")));
  if (const Json& each = energy.at("pj_per_flit_hop"); !each.is_null()) {
    text += fmt::format(", or {} a flit-hop", format_joules(each));
  }
  const Json& routers = energy.at("by_router_pj");
  const auto most = std::max_element(routers.begin(), routers.end());
  text += fmt::format(". Node {} spends most: {}.\n{}", most - routers.begin(),
                      format_joules(*most), format_table(rows));
  if (!energy.contains("netlist_pj")) return text;
  const double netlist = energy.at("netlist_pj");
  return text + fmt::format("Without links, that is {}; the simulated netlist spends {}.\n",
                            format_joules(energy.at("routers_pj")), format_joules(netlist));
}

std::string energy_csv(const Outcome& outcome) {
  std::string csv = "node,total_pj";
  for (unsigned part = 0; part < Energy::kParts; ++part) csv += ',' + part_key(part);
  const Json& totals = outcome.fields.at("energy").at("by_router_pj");
  for (std::size_t node = 0; node < totals.size(); ++node) {
    csv += fmt::format("\n{},{}", node, totals[node].get<double>());
    for (const double pj : outcome.detail.at("energy_by_part")[node]) csv += fmt::format(",{}", pj);
  }
  return csv + '\n';
}

void add_energy_column(std::vector<std::vector<std::string>>& rows, const Json& runs) {
  if (!runs[0].contains("energy")) return;
  rows[0].emplace_back("energy");
  for (std::size_t run = 0; run < runs.size(); ++run) {
    rows[run + 1].push_back(format_joules(runs[run].at("energy").at("total_pj")));
  }
}

}  // namespace flitcube
