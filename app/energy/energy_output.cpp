#include "app/energy/energy_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/clock.h"
#include "app/energy/measure.h"
#include "app/synth/router_kinds.h"
#include "app/terminal/display.h"
#include "app/terminal/results_text.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"
#include "tb/results/run_figures.h"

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

namespace figures {
namespace {

using units::kPicojoules;

constexpr Real kTotalEnergy{"total_pj", kPicojoules, "of routers and links", kLower, "energy"};
constexpr Real kHopEnergy{"pj_per_flit_hop", kPicojoules, "that over the flit-hops", kLower};
// In the order of Energy::Part.
constexpr std::array<Real, Energy::kParts> kEnergyParts{{
    {"buffer_write_pj", kPicojoules, "to write flits to buffers", kLower, "buffer write"},
    {"buffer_read_pj", kPicojoules, "to read them", kLower, "buffer read"},
    {"crossbar_pj", kPicojoules, "to take them through crossbars", kLower, "crossbar"},
    {"arbitration_pj", kPicojoules, "to choose among them", kLower, "arbitration"},
    {"link_pj", kPicojoules, "on the wires between routers", kLower, "link"},
    {"clock_pj", kPicojoules, "to clock the routers", kLower, "clock"},
    {"leakage_pj", kPicojoules, "that their cells leak", kLower, "leakage"},
}};
constexpr Real kRoutersEnergy{"routers_pj", kPicojoules, "the total without links", kLower};
constexpr Real kNetlistEnergy{"netlist_pj", kPicojoules, "the same in simulated cells", kLower};
constexpr Whole kPricedCycles{"cycles", units::kCycles, "that the energy covers"};
constexpr Real kPower{"power_mw", {"mW"}, "the mean, at clock.mhz", kLower};
constexpr Real kCellsFmax{"fmax_mhz", units::kMegahertz, "of the slowest router", kHigher};
constexpr Real kToggleRate{"toggle_rate", units::kShare, "the data bits that change with a flit"};
constexpr Real kRoutersArea{"area_um2", units::kArea, "of all routers", kLower};
constexpr Figure<std::vector<double>> kByRouter{"by_router_pj", kPicojoules,
                                                "with the links that each drives"};

}  // namespace
}  // namespace figures

namespace {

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

Results energy_figures(const EnergySource& source, const Topology& topology, const Config& config,
                       const Observed& observed, const std::vector<Energy>& by_node) {
  using namespace figures;
  const EnergyTables& tables = source.tables.value();
  Energy sum;
  std::vector<double> totals;
  for (const Energy& node : by_node) {
    sum += node;
    totals.push_back(node.total());
  }
  const auto hops = static_cast<double>(hops_in(topology, observed.activity));
  const double seconds = config.seconds(observed.cycles);
  Results energy;
  energy.set(kTotalEnergy, sum.total());
  energy.set(kHopEnergy, hops > 0 ? std::optional(sum.total() / hops) : std::nullopt);
  for (unsigned part = 0; part < Energy::kParts; ++part)
    energy.set(kEnergyParts[part], sum.pj[part]);
  energy.set(kRoutersEnergy, sum.total() - sum.pj[Energy::kLink]);
  energy.set(kPricedCycles, observed.cycles);
  energy.set(kPower, seconds > 0 ? std::optional(sum.total() * 1e-9 / seconds) : std::nullopt);
  if (source.fmax_mhz > 0) energy.set(kCellsFmax, source.fmax_mhz);
  if (const double rate = tables.first.toggle_rate; rate > 0) {
    energy.set(kToggleRate, rate * share_of_toggles(observed.activity, config.router));
  }
  if (const double area = area_of(tables, topology, config.router); area > 0) {
    energy.set(kRoutersArea, area);
  }
  return energy.set(kByRouter, std::move(totals));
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
  using namespace figures;
  if (!invocation.energy || outcome.energy.find(kEnergy) != nullptr) return;
  const Topology& topology = *invocation.used_topology();
  EnergySource& source = *invocation.energy;
  if (!source.tables) source.tables = source.cells.value().tables();
  if (!source.library) notice_unfit_table(invocation, outcome);
  const Config& config = invocation.config;
  const Observed& observed = outcome.observed;
  SpentEnergy spent{
      price_activity(*source.tables, topology, config, observed.activity, observed.cycles)};
  Results energy = energy_figures(source, topology, config, observed, spent.by_node);
  if (source.cells && outcome.ok && observed.trace.pins) {
    energy.set(
        kNetlistEnergy,
        energy[kEnergyParts[Energy::kLeakage]] +
            source.cells->measure_run(*observed.trace.pins, observed.first_cycle, observed.cycles));
  }
  if (invocation.shared().html) {
    spent.link_pj = link_energies(*source.tables, topology, config.router, observed.activity);
  }
  outcome.energy.set(kEnergy, std::move(energy)).attach(std::move(spent));
  outcome.add(outcome.energy);
}

std::string energy_text(const Outcome& outcome, double mhz) {
  using namespace figures;
  const Results& energy = outcome.energy[kEnergy];
  const double total = energy[kTotalEnergy];
  std::vector<std::vector<std::string>> rows;
  rows.reserve(std::size(kEnergyParts));
  for (const Real& part : kEnergyParts) {
    rows.push_back({"  " + std::string(part.label), format_joules(energy[part]),
                    fmt::format("{:.1f}%", total > 0 ? 100 * energy[part] / total : 0)});
  }
  const auto most = std::ranges::max_element(energy[kByRouter]);
  std::string text =
      worded("\nEnergy: {total_pj} in {cycles} cycles[, or {pj_per_flit_hop} a flit-hop]", energy) +
      fmt::format(". Node {} spends most: {}.\n{}", most - energy[kByRouter].begin(),
                  format_joules(*most), format_table(rows));
  if (const double* power = energy.find(kPower)) {
    text += fmt::format("Power: {:.4g} mW at {} MHz.\n", *power, mhz);
  }
  return text +
         worded(
             "[Without links, that is {routers_pj}; the simulated netlist spends {netlist_pj}.\n]",
             energy);
}

std::string energy_csv(const Outcome& outcome) {
  std::string csv = "node,total_pj";
  for (const FigureInfo& part : figures::kEnergyParts) csv += fmt::format(",{}", part.key);
  const std::vector<Energy>& by_node = outcome.energy.attached<SpentEnergy>()->by_node;
  for (std::size_t node = 0; node < by_node.size(); ++node) {
    csv += fmt::format("\n{},{}", node, by_node[node].total());
    for (const double pj : by_node[node].pj) csv += fmt::format(",{}", pj);
  }
  return csv + '\n';
}

}  // namespace flitcube
