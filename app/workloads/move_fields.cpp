#include "app/workloads/move_fields.h"

#include <fmt/format.h>

#include <bit>

#include "app/terminal/program_context.h"
#include "app/workloads/common_fields.h"
#include "sw/base/text.h"
#include "sw/firmware/hal.h"
#include "tb/migration/timing_of.h"
#include "tb/workloads/move/move_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Rows kNodeMoves{"moves", units::kNone, "each node that moves"};
constexpr Figure<Json> kNodePaths{"paths", units::kNone, "its paths, each as the nodes visited"};
constexpr Whole kNodeRound{"round", units::kNone, "in which it moves, from 0"};
constexpr Figure<Json> kPathShares{"shares", units::kShare, "of the image, for each path"};
constexpr Figure<Json> kPathRounds{"rounds", units::kNone, "in which each path is used"};

}  // namespace
}  // namespace figures

void MoveArguments::declare(Options& options, bool needs_from) {
  options
      .add("--from", from, any_text("PLACE"),
           "The job's subcube, such as 10x1, its BH partition, such as 0-1:0xx, or nodes:0-7,12")
      .is_required = needs_from;
  options.add("--to", to, any_text("PLACE"), "Where it goes; of the same shape").required();
  add_strategy_option(options, strategy);
  add_bytes_option(options, bytes);
}

MovePlan MoveArguments::plan(const Topology& topology, const Config& config,
                             const Place& source) const {
  try {
    return plan_move(topology, source, place_of("--to", to, topology), strategy,
                     timing_of(topology, config), bytes, program_context());
  } catch (const UnfitStrategy& cause) {
    throw InputError(std::string("--strategy ") + cause.what());
  }
}

Results plan_summary(const MovePlan& plan) {
  using namespace figures;
  std::uint64_t nodes = 0;
  std::uint64_t paths = 0;
  for (const NodeMove& move : plan.moves) {
    nodes += move.from != move.to ? 1 : 0;
    paths += move.routes.size();
  }
  Results summary;
  summary.set(kStrategy, to_string(plan.strategy)).set(kNodesMoved, nodes).set(kPaths, paths);
  return summary.set(kPathsPerNode, plan.paths_per_node)
      .set(kRateBound, plan.rate_bound)
      .set(kRounds, plan.rounds);
}

Json moves_json(const Topology& topology, const MovePlan& plan) {
  using namespace figures;
  Json moves = Json::array();
  for (const NodeMove& move : plan.moves) {
    if (move.from == move.to) continue;
    Json paths = Json::array();
    for (const Route& route : move.routes) paths.push_back(topology.nodes_on(move.from, route));
    moves.push_back({{kFrom.key, move.from},
                     {kTo.key, move.to},
                     {kNodePaths.key, std::move(paths)},
                     {kNodeRound.key, move.round}});
    for (const RouteShare share : move.shares) {
      moves.back()[kPathShares.key].push_back(share.fraction);
      moves.back()[kPathRounds.key].push_back(share.round);
    }
  }
  return moves;
}

void add_moves(const Topology& topology, const MovePlan& plan, Outcome& outcome) {
  using namespace figures;
  outcome.set(kNodeMoves, moves_json(topology, plan),
              {&kFrom, &kTo, &kNodePaths, &kNodeRound, &kPathShares, &kPathRounds});
}

void MoveReader::declare_transport(Options& options) {
  constexpr double kSlowestPace = 0.001;
  options.add("--pace", transport_.pace, real_number(kSlowestPace, 1),
              "The most of a link's time that a move takes");
  options.flag("--reliable", transport_.reliable,
               "Check and acknowledge every frame, and send again what is lost");
  options.flag("--live", is_live_, "Copy while the job runs, and stop it only for the last round");
  Values<ByteCount> page_size = byte_size(kMaxImageBytes);
  page_size.parse = [any = page_size.parse](const std::string& text, const std::string& option) {
    const ByteCount bytes = any(text, option);
    if (std::has_single_bit(bytes) && bytes >= kMinPageBytes) return bytes;
    throw InputError(fmt::format("{} is {}; it must be a power of two, from {} on", option,
                                 excerpt(text), kMinPageBytes));
  };
  options.add("--page-bytes", live_.page_bytes, page_size, "The size of the pages that nodes track")
      .needs("--live", "--page-bytes is for --live, which is missing");
  options
      .add("--dirty-rate", live_.dirty_rate, real_number(0, kMaxImageBytes),
           "The bytes a cycle that each node writes meanwhile, to pages drawn at random")
      .needs("--live", "--dirty-rate is for --live, which is missing");
}

MoveSpec MoveReader::with_transport(MoveSpec spec, const Experiment& experiment) const {
  if (has_company && !neighbours_.empty()) {
    throw InputError(
        "--background is for a move by itself; beside other workloads, add [traffic.NAME]");
  }
  spec.migration.transport = {transport_.pace,
                              transport_.reliable || !experiment.options.link_deaths.empty()};
  if (!is_live_) return spec;
  if (live_.dirty_rate > live_.page_bytes) {
    throw InputError(
        fmt::format("--dirty-rate is {}, but a node writes at most one page of {} bytes a cycle",
                    live_.dirty_rate, live_.page_bytes));
  }
  if (spec.plan[figures::kStrategy] == to_string(Strategy::kStepwise)) {
    throw InputError(
        "--live sends pages straight to their targets, so --strategy cannot be stepwise");
  }
  spec.migration.live = live_;
  return spec;
}

Results MoveReader::study_move(const MoveSpec& spec, Experiment& experiment, const Runner& run,
                               const Context& context) const {
  const auto simulate = [&](Experiment busy) { return run(busy); };
  Results results =
      neighbours_.empty() ? run(experiment) : run_among(experiment, neighbours_, simulate, context);
  if (spec.migration.transport.reliable)
    add_reliable_cost(experiment, spec, context, results.workload(name));
  return results;
}

std::string MoveReader::reliability_text(const Results& own) {
  using namespace figures;
  const Results* const cost = own.find(kReliableCost);
  if (cost == nullptr) return "";
  const std::uint64_t detours = own[kDetours];
  const std::string rerouted = detours == 0
                                   ? ""
                                   : fmt::format(", and the move took {} detour{}",
                                                 with_commas(detours), detours == 1 ? "" : "s");
  return fmt::format(
      "{} bytes were sent again{}. If nothing fails, --reliable costs {:.1f}%: {} cycles for {}.\n",
      with_commas(own[kBytesResent]), rerouted, 100 * ((*cost)[kRatio] - 1),
      with_commas((*cost)[kCyclesHealthy]), with_commas((*cost)[kCyclesPlain]));
}

}  // namespace flitcube
