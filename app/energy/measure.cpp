#include "app/energy/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/energy/netlist_run.h"
#include "models/fabric/fabric.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/random.h"
#include "sw/base/status_line.h"
#include "sw/base/text.h"
#include "sw/host/build_cache.h"

namespace flitcube {
namespace {

// Rises with each change to the method, so that the cache's tables are measured again.
constexpr const char* kMethodVersion = "1";
// Of a wire on a chip. It changes little from one process to the next.
constexpr double kWirePfPerMm = 0.2;
constexpr unsigned kRigDimensions = 4;
constexpr NodeId kRigNodes = 1 << kRigDimensions;
constexpr Cycle kRigCycles = 1500;
constexpr std::uint64_t kMaxNetlistCycles = 1'000'000;

// A 4-cube on which any number of links is used: the later ports double the first four.
class Rig final : public Topology {
 public:
  explicit Rig(unsigned links) : links_(links) {}

  std::string name() const override { return "the rig for energy"; }
  NodeId node_count() const override { return kRigNodes; }
  unsigned port_count() const override { return links_; }
  std::optional<Channel> reverse(Channel channel) const override {
    return Channel{channel.node ^ 1U << channel.port % kRigDimensions, channel.port};
  }
  void append_route(NodeId /*source*/, NodeId /*target*/, Route& /*route*/) const override {}

 private:
  unsigned links_;
};

struct RigLoad {
  double packets_a_cycle = 0;
  unsigned longest_payload = 0;
};

// Routes take up to three ports, in rising order, so they cannot deadlock.
class RigTraffic final : public Workload {
 public:
  RigTraffic(Fabric& fabric, RigLoad load) : fabric_(fabric), load_(load) {
    fabric.wake_at(0, *this);
  }

  void on_wake(Cycle now) override {
    for (NodeId node = 0; node < kRigNodes; ++node) {
      if (random_.chance(load_.packets_a_cycle)) send_from(node);
    }
    fabric_.wake_at(now + 1, *this);
  }

 private:
  void send_from(NodeId source) {
    const std::uint32_t limit = fabric_.config().packet_limit_flits();
    const PacketFormat& format = fabric_.format();
    Route route;
    while (route.size() < 3 && (route.empty() || format.header_flits(route.size() + 1) < limit)) {
      route.push_back({static_cast<Port>(random_.below(format.ports()))});
    }
    std::ranges::sort(route, {}, &Hop::port);
    route.erase(std::unique(route.begin(), route.end()), route.end());
    const std::uint32_t room = limit - std::min(limit, format.header_flits(route.size()));
    const auto payload = std::min<std::uint32_t>(room, 1 + random_.below(load_.longest_payload));
    fabric_.inject(*this,
                   {source, fabric_.topology().nodes_on(source, route).back(), route, payload});
  }

  Fabric& fabric_;
  RigLoad load_;
  Random random_{1};
};

// What the netlist spent on one load, beyond idling and waiting, and the events that it had.
struct RigRun {
  NetlistRun::Reading reading;
  // By part.
  std::array<double, Energy::kParts> events{};
  double starts = 0;
};

class Calibration {
 public:
  Calibration(const CellRouter& cells, const RouterConfig& router, unsigned link_ports,
              const FabricOptions& options)
      : cells_(cells),
        model_(cells),
        rig_(link_ports),
        config_{router},
        options_{.rtl_dir = options.rtl_dir,
                 .trace = true,
                 .activity = true,
                 .rtl_parameters = options.rtl_parameters,
                 .trace_pins = true} {
    options_.rtl_parameters.erase(kClockGating);
    if (!options_.rtl_dir.empty()) config_.engine = Engine::kRtl;
  }

  EnergyTable table() {
    const Energy idle = per_router(start({}).run_alone(1).energy);
    const Energy wait = cost_of_waiting(idle);
    const RigRun brief = measure({0.012 * rig_.port_count(), 5}, idle, wait);
    const RigRun lengthy = measure({0.002 * rig_.port_count(), 64}, idle, wait);

    // Each part spends so much an event and so much a start: two runs, for two unknowns.
    Energy each;
    double start_pj = 0;
    for (const Energy::Part part :
         {Energy::kWrite, Energy::kRead, Energy::kCrossbar, Energy::kArbitration}) {
      const auto pj = [&](const RigRun& run) {
        return run.reading.energy.pj[part] / run.events[part];
      };
      const auto starts = [&](const RigRun& run) { return run.starts / run.events[part]; };
      // Where buffers limit the length of packets, the runs may be too much alike.
      const bool differ = starts(brief) > 1.3 * starts(lengthy);
      const double start =
          differ ? std::max(0.0, (pj(brief) - pj(lengthy)) / (starts(brief) - starts(lengthy))) : 0;
      each.pj[part] = std::max(0.0, pj(lengthy) - start * starts(lengthy));
      start_pj += start;
    }
    const double volts = cells_.library.volts;
    const double link_flits = lengthy.events[Energy::kLink];
    const NetlistRun::Reading& reading = lengthy.reading;
    return {.buffer_write_pj = each.pj[Energy::kWrite],
            .buffer_read_pj = each.pj[Energy::kRead],
            .crossbar_pj = each.pj[Energy::kCrossbar],
            .arbitration_pj = each.pj[Energy::kArbitration],
            .start_pj = start_pj,
            .wait_pj = wait.total(),
            .link_pj_per_mm = static_cast<double>(reading.link_toggles) / link_flits *
                              kWirePfPerMm * volts * volts / 2,
            .clock_pj = idle.total(),
            .leakage_mw = cells_.leakage_mw,
            .area_um2 = cells_.area_um2,
            .toggle_rate = static_cast<double>(reading.data_toggles) / link_flits /
                           (8 * config_.router.flit_bytes),
            .router = router_description(config_.router, rig_.port_count())};
  }

 private:
  static Energy per_router(Energy energy) {
    for (double& pj : energy.pj) pj /= kRigNodes;
    return energy;
  }

  NetlistRun start(const PinTrace& pins) const {
    std::vector<NodeId> nodes(kRigNodes);
    std::iota(nodes.begin(), nodes.end(), 0);
    NetlistRun run(model_, config_.router, rig_.port_count(), pins, nodes);
    run.run_alone(2 * kMaxStages);
    return run;
  }

  NetlistRun load(Fabric& fabric, RigLoad offered, Cycle cycles) const {
    RigTraffic traffic(fabric, offered);
    if (fabric.run(cycles) == RunEnd::kFailed) {
      throw InputError("the router fails under random traffic: " + fabric.errors().front());
    }
    return start(*fabric.trace().pins);
  }

  RigRun measure(RigLoad offered, const Energy& idle, const Energy& wait) const {
    Fabric fabric(rig_, config_, options_);
    RigRun run{load(fabric, offered, kRigCycles).run_to(kRigCycles)};
    double waits = 0;
    const std::vector<ChannelActivity> activity = fabric.activity();
    const std::size_t per_router = activity.size() / kRigNodes;
    for (std::size_t index = 0; index < activity.size(); ++index) {
      const ChannelActivity& counts = activity[index];
      const bool is_link = index % per_router < rig_.port_count();
      run.events[Energy::kWrite] += static_cast<double>(counts.buffer_writes);
      run.events[Energy::kRead] += static_cast<double>(counts.buffer_reads);
      run.events[Energy::kCrossbar] += static_cast<double>(counts.grants);
      run.events[Energy::kArbitration] += static_cast<double>(counts.grants);
      run.events[Energy::kLink] += is_link ? static_cast<double>(counts.flits_sent) : 0;
      run.starts += starts_of(counts, kRigCycles);
      waits += static_cast<double>(counts.blocked_cycles + counts.starved_cycles);
    }
    for (unsigned part = 0; part < Energy::kParts; ++part) {
      run.reading.energy.pj[part] -= idle.pj[part] * kRigNodes * kRigCycles + wait.pj[part] * waits;
    }
    return run;
  }

  // Cut off from its credits, an overloaded router soon does nothing but wait.
  Energy cost_of_waiting(const Energy& idle) const {
    constexpr Cycle kOverloadCycles = 200;
    Fabric fabric(rig_, config_, options_);
    NetlistRun run = load(fabric, {1, 8}, kOverloadCycles);
    run.run_to(kOverloadCycles);
    run.run_alone(std::min(config_.router.buffer_flits, 64U) * config_.router.vcs * 4 + 32);
    Energy wait = run.run_alone(1).energy;
    for (unsigned part = 0; part < Energy::kParts; ++part) {
      const double more = std::max(0.0, wait.pj[part] - idle.pj[part] * kRigNodes);
      wait.pj[part] = run.waiting() == 0 ? 0 : more / run.waiting();
    }
    return wait;
  }

  const CellRouter& cells_;
  GateModel model_;
  Rig rig_;
  Config config_;
  FabricOptions options_;
};

}  // namespace

EnergyTable measure_energy_table(const CellRouter& cells, const RouterConfig& router,
                                 unsigned link_ports, const FabricOptions& options) {
  const std::string key = cells.folder.filename().string() + kMethodVersion;
  const auto entry = cached_folder("energy", key, [&](const std::filesystem::path& folder) {
    const StatusLine status("measuring the router's energy, once");
    const EnergyTable table = Calibration(cells, router, link_ports, options).table();
    write_file(folder / "table.toml", energy_table_text(table));
  });
  return read_energy_table(LineReader::from_text("table.toml", read_cached(entry / "table.toml")));
}

double measure_run(const CellRouter& cells, const RouterConfig& router, const Topology& topology,
                   const PinTrace& pins, Cycle first, Cycle cycles) {
  std::vector<std::vector<NodeId>> groups;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    if (!topology.has_router(node)) continue;
    if (groups.empty() || groups.back().size() == NetlistRun::kMostRouters) groups.emplace_back();
    groups.back().push_back(node);
  }
  if (pins.is_truncated || first + cycles > kMaxNetlistCycles / groups.size()) {
    throw InputError(fmt::format(
        "--energy-netlist takes up to {} cycles of {} routers, and {} flits and credits on their "
        "inputs; shorten the run",
        with_commas(kMaxNetlistCycles), NetlistRun::kMostRouters,
        with_commas(PinTrace::kMaxSamples)));
  }
  const GateModel model(cells);
  const StatusLine status("simulating the netlist");
  double pj = 0;
  for (const std::vector<NodeId>& nodes : groups) {
    NetlistRun run(model, router, topology.port_count(), pins, nodes);
    run.run_to(first);
    pj += run.run_to(first + cycles).energy.total();
  }
  return pj;
}

}  // namespace flitcube
