#include "app/energy/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "app/energy/netlist_run.h"
#include "app/energy/pricing.h"
#include "app/energy/rig.h"
#include "app/synth/least_squares.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// Of a wire on a chip. It changes little from one process to the next.
constexpr double kWirePfPerMm = 0.2;
constexpr Cycle kRigWarmup = 40;
constexpr Cycle kRigCycles = 160;

// What slows the flits of a run down. Each is tried with each length of packet.
struct Hindrance {
  double eject_stall = 0;
  unsigned link_cycles = 1;
  unsigned cycles_per_flit = 1;
};
constexpr auto kHindrances = std::to_array<Hindrance>({{},
                                                       {},
                                                       {},
                                                       {.eject_stall = 0.4},
                                                       {.eject_stall = 0.8},
                                                       {.link_cycles = 6},
                                                       {.cycles_per_flit = 2},
                                                       {.cycles_per_flit = 4}});
constexpr std::array kRigPacketFlits{1U, 1U, 2U, 3U, 4U, 8U, 20U, 60U};
// Five, so that they meet the others in ever new pairs.
constexpr std::array kRigLoads{0.02, 0.5, 0.06, 0.3, 0.15};

// The events of one flit always come together, so they are one unknown, the first.
constexpr std::size_t kUnknowns = kRouterEvents - kEventsOfEachFlit + 1;

struct RigRun {
  NetlistRun::Reading reading;
  RouterEvents events;
  // Of the outputs to links: the flits, and as in EnergyEvents.
  double link_flits = 0;
  double like_on_wires = 0;

  std::vector<double> counts() const {
    std::vector<double> counts(kUnknowns);
    // Some flits have been written and are still there.
    counts[0] = (events[0].count + events[1].count) / 2;
    std::ranges::transform(events.begin() + kEventsOfEachFlit, events.end(), counts.begin() + 1,
                           &RouterEvent::count);
    return counts;
  }
};

// Each pair of a hindrance and a length of packet is one run of the rig. The fabric counts the
// run's events, and the netlists of its routers, on the same inputs, give what it spent. The prices
// are those that fit all the totals best, less the clock of idle routers.
//
// That leaves out the wires inside a router, the clock tree, glitches, the repeaters and registers
// of links, the network interfaces and memory.
class Calibration {
 public:
  Calibration(const GateModel& model, const RouterConfig& router, unsigned link_ports,
              const FabricOptions& options)
      : model_(model),
        router_(router),
        links_(link_ports),
        options_{.rtl_dir = options.rtl_dir,
                 .trace = true,
                 .activity = true,
                 .rtl_parameters = options.rtl_parameters,
                 .trace_pins = true,
                 .energy_events = true} {
    options_.rtl_parameters.erase(kClockGating);
    idle_ = start(Rig(router_, links_), {}).run_alone(1).energy;
    for (const Hindrance& hindrance : kHindrances) {
      for (const unsigned flits : kRigPacketFlits) runs_.push_back(measure(hindrance, flits));
    }
  }

  EnergyTable table(double volts) const {
    EnergyTable table{.clock_pj = idle_.total() / Rig::kRouters};
    std::vector<PricedSum> sums;
    sums.reserve(runs_.size());
    for (const RigRun& run : runs_) {
      sums.push_back({run.counts(), run.reading.energy.total(), idle_.total() * kRigCycles});
    }
    const std::vector<double> prices = fit_prices(sums);
    for (std::size_t unknown = 1; unknown < kUnknowns; ++unknown) {
      table.*runs_[0].events[kEventsOfEachFlit + unknown - 1].price = prices[unknown];
    }
    // All of a switch's outputs are links.
    const double always = router_.ports == Ports::kNone ? std::exchange(table.to_link_pj, 0) : 0;
    share_among_parts(prices[0] + always, table);
    if (!router_.multicast || router_.ports == Ports::kNone) {
      table.copy_pj = table.crossbar_pj + table.arbitration_pj;
    }
    price_links(volts, table);
    return table;
  }

 private:
  NetlistRun start(const Rig& rig, const PinTrace& pins) const {
    std::vector<NodeId> nodes(Rig::kRouters);
    std::iota(nodes.begin(), nodes.end(), rig.first_router());
    NetlistRun run(model_, router_, links_, pins, nodes);
    run.run_alone(2 * kMaxStages);
    return run;
  }

  RigRun measure(const Hindrance& hindrance, unsigned packet_flits) {
    const Rig rig(router_, links_, hindrance.cycles_per_flit);
    Config config{router_, {hindrance.link_cycles}};
    // The rig itself makes its routers switches.
    if (router_.ports == Ports::kNone) config.router.ports = Ports::kOne;
    if (!options_.rtl_dir.empty()) config.engine = Engine::kRtl;
    options_.eject_stall = hindrance.eject_stall;
    Fabric fabric(rig, config, options_);
    RigTraffic traffic(fabric, rig,
                       {.flits_a_cycle = kRigLoads[runs_.size() % kRigLoads.size()],
                        .shortest_packet = random_.chance(0.3) ? 1 : packet_flits,
                        .longest_packet = packet_flits,
                        .most_hops = 1 + static_cast<unsigned>(random_.below(5)),
                        .keeps_routes = random_.chance(0.4),
                        .copy_chance = router_.multicast && random_.chance(0.6) ? 0.8 : 0,
                        .adapts = router_.adapts() && random_.chance(0.5)},
                       runs_.size());
    const auto activity_at = [&](Cycle cycle) {
      if (fabric.run(cycle) != RunEnd::kFailed) return fabric.activity();
      throw InputError("the router fails under random traffic: " + fabric.errors().front());
    };
    std::vector<ChannelActivity> activity = activity_at(kRigWarmup);
    std::ranges::transform(activity_at(kRigWarmup + kRigCycles), activity, activity.begin(),
                           std::minus());

    NetlistRun netlist = start(rig, *fabric.trace().pins);
    netlist.run_to(kRigWarmup);
    RigRun run{netlist.run_to(kRigWarmup + kRigCycles),
               events_at(rig, router_, activity, rig.first_router(), Rig::kRouters)};
    const std::size_t channels = activity.size() / rig.node_count();
    for (std::size_t index = rig.first_router() * channels; index < activity.size(); ++index) {
      if (index % channels >= links_) continue;
      run.link_flits += static_cast<double>(activity[index].flits_sent);
      run.like_on_wires += static_cast<double>(activity[index].events.like_on_wires);
    }
    return run;
  }

  // As the parts' nets spend in the run that is most like one unbroken stream.
  void share_among_parts(double flit_pj, EnergyTable& table) const {
    const RigRun& steadiest = *std::ranges::max_element(runs_, {}, [](const RigRun& run) {
      double events = 1;
      for (const RouterEvent& event : run.events) events += std::abs(event.count);
      return run.counts()[0] / events;
    });
    Energy spent = steadiest.reading.energy;
    for (unsigned part = 0; part < Energy::kParts; ++part) {
      spent.pj[part] = std::max(0.0, spent.pj[part] - idle_.pj[part] * kRigCycles);
    }
    for (std::size_t index = 0; index < kEventsOfEachFlit && spent.total() > 0; ++index) {
      const RouterEvent& event = steadiest.events[index];
      table.*event.price = flit_pj * spent.pj[event.part.value()] / spent.total();
    }
  }

  // For a flit of random data: each bit of likeness has spared half a toggle.
  void price_links(double volts, EnergyTable& table) const {
    double flits = 0, toggles = 0, data_toggles = 0;
    for (const RigRun& run : runs_) {
      flits += run.link_flits;
      toggles += static_cast<double>(run.reading.link_toggles) + run.like_on_wires / 2;
      data_toggles += static_cast<double>(run.reading.data_toggles) + run.like_on_wires / 2;
    }
    const double bits = 8.0 * router_.flit_bytes;
    const double toggle_pj_per_mm = kWirePfPerMm * volts * volts / 2;
    table.link_pj_per_mm = toggles / flits * toggle_pj_per_mm;
    table.link_data_pj_per_mm = bits / 2 * toggle_pj_per_mm;
    table.toggle_rate = data_toggles / flits / bits;
  }

  const GateModel& model_;
  RouterConfig router_;
  unsigned links_;
  FabricOptions options_;
  Random random_{1};
  // A cycle of all the rig's routers.
  Energy idle_;
  std::vector<RigRun> runs_;
};

}  // namespace

EnergyTable calibrate(const GateModel& model, double volts, const RouterConfig& router,
                      unsigned link_ports, const FabricOptions& options) {
  return Calibration(model, router, link_ports, options).table(volts);
}

}  // namespace flitcube
