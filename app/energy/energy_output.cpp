#include "app/energy/energy_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/clock.h"
#include "app/energy/measure.h"
#include "app/energy/pricing.h"
#include "app/io/display.h"
#include "app/synth/router_kinds.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

struct EnergySource {
  // Read at once, or else measured from `library` when they are first needed.
  std::optional<EnergyTables> tables;
  std::optional<CellLibrary> library;
  // Once the network is known.
  std::optional<NetworkCells> cells;
  // 0 if a table does not say.
  double fmax_mhz = 0;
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

double area_of(const EnergyTables& tables, const Topology& topology, const RouterConfig& router) {
  double area = 0;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    if (topology.has_router(node)) area += tables.of(router_at(topology, node, router)).area_um2;
  }
  return area;
}

// Beside a run of random flits alone.
double share_of_toggles(const std::vector<ChannelActivity>& activity, const RouterConfig& router) {
  double bits = 0, like = 0;
  for (const ChannelActivity& channel : activity) {
    bits += 8.0 * router.flit_bytes * static_cast<double>(channel.grants);
    like += static_cast<double>(channel.events.like_on_wires);
  }
  return bits > 0 ? 1 - like / bits : 1;
}

Json energy_fields(const EnergySource& source, const Topology& topology, const Config& config,
                   Outcome& outcome) {
  const EnergyTables& tables = source.tables.value();
  Energy sum;
  Json by_router = Json::array();
  Json& by_part = outcome.detail["energy_by_part"] = Json::array();
  for (const Energy& node : price_activity(tables, topology, config, outcome.observed.activity,
                                           outcome.observed.cycles)) {
    sum += node;
    by_router.push_back(node.total());
    by_part.push_back(node.pj);
  }
  const auto hops = static_cast<double>(hops_in(topology, outcome.observed.activity));
  const double seconds = config.seconds(outcome.observed.cycles);
  Json fields{{"total_pj", sum.total()},
              {"pj_per_flit_hop", hops > 0 ? Json(sum.total() / hops) : Json()}};
  for (unsigned part = 0; part < Energy::kParts; ++part) fields[part_key(part)] = sum.pj[part];
  fields["routers_pj"] = sum.total() - sum.pj[Energy::kLink];
  fields["cycles"] = outcome.observed.cycles;
  fields["power_mw"] = seconds > 0 ? Json(sum.total() * 1e-9 / seconds) : Json();
  if (source.fmax_mhz > 0) fields["fmax_mhz"] = source.fmax_mhz;
  if (const double rate = tables.first.toggle_rate; rate > 0) {
    fields["toggle_rate"] = rate * share_of_toggles(outcome.observed.activity, config.router);
  }
  if (const double area = area_of(tables, topology, config.router); area > 0) {
    fields["area_um2"] = area;
  }
  fields["by_router_pj"] = std::move(by_router);
  return fields;
}

std::vector<double> link_energies(const EnergyTables& tables, const Topology& topology,
                                  const RouterConfig& router,
                                  const std::vector<ChannelActivity>& activity) {
  std::vector<double> pj(activity.size());
  const std::size_t channels = activity.size() / topology.node_count();
  for (std::size_t index = 0; index < activity.size(); ++index) {
    const Channel link{static_cast<NodeId>(index / channels), static_cast<Port>(index % channels)};
    if (link.port >= topology.port_count()) continue;
    pj[index] = link_energy(tables, topology, router, activity, link);
  }
  return pj;
}

// Unless the user gives a clock, that of the slowest router.
void take_clock_of_cells(Invocation& invocation) {
  EnergySource& source = *invocation.energy;
  const Topology& topology = *invocation.used_topology();
  const RouterConfig router = invocation.config.router;
  if (source.library) {
    source.fmax_mhz =
        source.cells.emplace(topology, router, invocation.fabric, *source.library).fmax_mhz();
  } else {
    for (const RouterConfig& kind : router_kinds(topology, router)) {
      const double mhz = source.tables.value().of(kind).fmax_mhz;
      if (mhz > 0 && (source.fmax_mhz == 0 || mhz < source.fmax_mhz)) source.fmax_mhz = mhz;
    }
  }
  if (source.fmax_mhz == 0) return;
  invocation.set_defaults({{kClockKey, fmt::format("{}", source.fmax_mhz)}});
  if (invocation.config.clock.mhz <= source.fmax_mhz) return;
  throw InputError(too_fast_a_clock(invocation.config.clock.mhz, source.fmax_mhz));
}

// Of a table that the user has named.
void notice_unfit_table(const Invocation& invocation, Outcome& outcome) {
  const EnergyTables& tables = invocation.energy->tables.value();
  const Topology& topology = *invocation.used_topology();
  for (const RouterConfig& kind : router_kinds(topology, invocation.config.router)) {
    const std::string& named = tables.of(kind).router;
    const std::string used = router_description(kind, topology.port_count());
    if (named.empty() || named == used) continue;
    outcome.notices.push_back(fmt::format(
        "The energy table is for another router: {}, and not {}. Give --energy a library to "
        "measure this one.",
        excerpt(named), excerpt(used)));
  }
  if (!tables.first.router.empty() && invocation.energy->fmax_mhz == 0 &&
      !sets(invocation.overrides(), kClockKey)) {
    outcome.notices.push_back(fmt::format(
        "The energy table has no fmax_mhz, so time and power are at {} MHz. Write it again with "
        "synth --energy-table, or set clock.mhz.",
        invocation.config.clock.mhz));
  }
}

}  // namespace

void open_energy_source(Invocation& invocation) {
  const std::optional<std::string>& name = invocation.shared().energy;
  if (!name) return;
  invocation.energy = std::make_shared<EnergySource>();
  invocation.fabric.energy_events = true;
  invocation.on_network = take_clock_of_cells;
  if (lower_case(*name) == kStockLibrary) {
    invocation.energy->library.emplace(LineReader(stock_library_file()));
  } else if (lower_case(*name).ends_with(".lib") || lower_case(*name).ends_with(".lib.gz")) {
    invocation.energy->library.emplace(LineReader(*name));
  } else if (invocation.shared().energy_netlist) {
    throw InputError(
        "--energy-netlist needs cells to simulate: give --energy a library, not a table");
  } else {
    invocation.energy->tables = read_energy_tables(LineReader(*name));
  }
}

void add_energy(Invocation& invocation, Outcome& outcome) {
  if (!invocation.energy || outcome.fields.contains("energy")) return;
  const Topology& topology = *invocation.used_topology();
  EnergySource& source = *invocation.energy;
  if (!source.tables) source.tables = source.cells.value().tables();
  if (!source.library) notice_unfit_table(invocation, outcome);
  Json fields = energy_fields(source, topology, invocation.config, outcome);
  if (source.cells && outcome.ok && outcome.observed.trace.pins) {
    fields["netlist_pj"] =
        fields["leakage_pj"].get<double>() + source.cells->measure_run(*outcome.observed.trace.pins,
                                                                       outcome.observed.first_cycle,
                                                                       outcome.observed.cycles);
  }
  outcome.fields["energy"] = std::move(fields);
  if (!invocation.shared().html) return;
  outcome.link_pj =
      link_energies(*source.tables, topology, invocation.config.router, outcome.observed.activity);
}

std::string format_joules(double picojoules) {
  for (const char* unit : {"pJ", "nJ", "uJ", "mJ"}) {
    if (picojoules < 999.5) return fmt::format("{:.3g} {}", picojoules, unit);
    picojoules /= 1000;
  }
  return fmt::format("{:.3g} J", picojoules);
}

std::string energy_text(const Json& energy, double mhz) {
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
  if (const Json& power = energy.at("power_mw"); !power.is_null()) {
    text += fmt::format("Power: {:.4g} mW at {} MHz.\n", power.get<double>(), mhz);
  }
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

}  // namespace flitcube
