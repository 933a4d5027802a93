#include "app/commands/job_stream_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/workloads/common_fields.h"
#include "sw/allocators/make_allocator.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/workloads/move/move_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Text kAllocator{"allocator", units::kNone, "what gave the jobs their nodes"};
constexpr Text kCompactionKind{"compaction", units::kNone, "what was done about scattered space"};
constexpr Whole kImageBytes{"bytes", units::kBytes, "of each node's image"};
constexpr Whole kCompactionCycles{"compaction_cycles", units::kCycles, "of all compactions",
                                  kLower};
constexpr Real kInternal{"internal", units::kShare, "granted nodes that no job asked for", kLower};
constexpr Real kExternal{"external", units::kShare,
                         "idle nodes, averaged over the times that a job is refused", kLower};
constexpr Real kWasted{"total", units::kShare, "(1 - external) × internal + external", kLower};

}  // namespace
}  // namespace figures

namespace {

Values<std::string> compaction_kinds() {
  std::vector<std::string> names{"none", "free"};
  std::vector<std::string> lines{usage_line("none", "jobs wait"),
                                 usage_line("free", "jobs move at no cost")};
  for (const std::string& name : names_in(kSchedulings)) names.push_back(name);
  for (const std::string& line : usages_in(kSchedulings)) lines.push_back(line + ", in simulation");
  return name_among(names, lines);
}

}  // namespace

void JobStreamArguments::declare(Options& options) {
  options.add("--allocator", allocator, name_among(allocator_names(), allocator_names()),
              "By default buddy on a hypercube, else best-fit");
  options.add("--compaction", compaction, compaction_kinds(), "What to do when space is scattered");
  add_strategy_option(options, strategy);
  add_bytes_option(options, bytes);
}

JobStreamMachine::JobStreamMachine(const JobStreamArguments& arguments, Invocation& invocation)
    : geometry_(geometry_of(invocation.topology_for_moves())),
      network_(invocation.topology().name()),
      allocator_(arguments.allocator.value_or(geometry_.is_hypercube() ? "buddy" : "best-fit")),
      compaction_(arguments.compaction),
      strategy_(arguments.strategy),
      bytes_(arguments.bytes) {
  const auto scheduling = std::ranges::find(kSchedulings, compaction_, &Named<Scheduling>::name);
  if (scheduling != kSchedulings.end()) {
    fabric_ = std::make_unique<Fabric>(invocation.topology(), invocation.config, invocation.fabric);
    compactor_.emplace(*fabric_, CompactionOptions{scheduling->value, strategy_}, bytes_);
    return;
  }
  const SharedOptions& shared = invocation.shared();
  if (const char* option = shared.vcd            ? "--vcd"
                           : shared.channels_csv ? "--channels-csv"
                           : shared.energy       ? "--energy"
                                                 : shared.rtl_option()) {
    throw InputError(fmt::format("{} needs --compaction {}; nothing else moves flits", option,
                                 joined(names_in(kSchedulings), " or ")));
  }
  if (compaction_ == "free") compactor_.emplace();
}

Outcome JobStreamMachine::begin_outcome() const {
  using namespace figures;
  Outcome outcome;
  outcome.add(Results().set(kAllocator, allocator_).set(kCompactionKind, compaction_));
  outcome.text = fmt::format("{}, allocator {}, compaction {}", network_, allocator_, compaction_);
  if (fabric_) {
    outcome.add(Results().set(kStrategy, to_string(strategy_)).set(kImageBytes, bytes_));
    outcome.text +=
        fmt::format(" ({}, {} bytes a node)", to_string(strategy_), with_commas(bytes_));
  }
  outcome.text += "\n\n";
  return outcome;
}

void JobStreamMachine::end_outcome(Outcome& outcome) {
  using namespace figures;
  CompactorTotals totals = compactor_ ? compactor_->totals() : CompactorTotals{};
  outcome.add(
      Results().set(kCompactionCycles, totals.cycles).set(kBytesVerified, totals.bytes_verified));
  if (!totals.verdict.ok()) outcome.text += "A compaction failed, and the run ended there.\n";
  if (fabric_) audit_credits(*fabric_, totals.verdict);
  add_verdict(outcome, totals.verdict);
  if (!fabric_) return;
  outcome.observed.activity = fabric_->activity();
  outcome.observed.cycles = outcome.ok ? totals.cycles : fabric_->now();
}

Results fragmentation_figures(const Fragmentation& fragmentation) {
  return Results()
      .set(figures::kInternal, fragmentation.internal)
      .set(figures::kExternal, fragmentation.external)
      .set(figures::kWasted, fragmentation.total);
}

}  // namespace flitcube
