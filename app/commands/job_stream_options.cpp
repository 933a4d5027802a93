#include "app/commands/job_stream_options.h"

#include <fmt/core.h>

#include "app/commands/common_fields.h"
#include "sw/allocators/make_allocator.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

std::string chosen_name(const Invocation& invocation, const std::string& option,
                        const std::vector<std::string>& choices) {
  return choices[parse_choice(invocation.text(option), option, choices)];
}

std::string allocator_of(const Invocation& invocation, const Geometry& geometry) {
  if (!invocation.has("--allocator")) return geometry.is_hypercube() ? "buddy" : "best-fit";
  return chosen_name(invocation, "--allocator", allocator_names());
}

}  // namespace

std::vector<Option> with_job_stream_options(std::vector<Option> own) {
  own.push_back({"--allocator", joined(allocator_names(), ", ") +
                                    "; by default buddy on a hypercube, else best-fit"});
  own.push_back({"--compaction",
                 "When space is scattered: none, free (at no cost), or simulated as serial or "
                 "concurrent",
                 Option::Kind::kValue, "none"});
  own.push_back(strategy_option());
  own.push_back(bytes_option());
  return own;
}

JobStreamMachine::JobStreamMachine(Invocation& invocation)
    : geometry_(geometry_of(invocation.topology())),
      network_(invocation.topology().name()),
      allocator_(allocator_of(invocation, geometry_)),
      compaction_(
          chosen_name(invocation, "--compaction", {"none", "free", "serial", "concurrent"})),
      strategy_(strategy_of(invocation)),
      bytes_(bytes_of(invocation)) {
  if (compaction_ == "serial" || compaction_ == "concurrent") {
    // The report draws jobs, not flits, and a trace would make the fabric step every cycle.
    invocation.fabric.trace = false;
    fabric_ = std::make_unique<Fabric>(invocation.topology(), invocation.config, invocation.fabric);
    const auto scheduling = compaction_ == "serial" ? Scheduling::kSerial : Scheduling::kConcurrent;
    compactor_.emplace(*fabric_, CompactionOptions{scheduling, strategy_}, bytes_);
    return;
  }
  for (const std::string option : {"--vcd", "--rtl-nodes", "--rtl-dir"}) {
    if (!invocation.has(option)) continue;
    throw InputError(option + " needs --compaction serial or concurrent; nothing else moves flits");
  }
  if (compaction_ == "free") compactor_.emplace();
}

Outcome JobStreamMachine::begin_outcome() const {
  Outcome outcome;
  outcome.fields = {{"allocator", allocator_}, {"compaction", compaction_}};
  outcome.text = fmt::format("{}, allocator {}, compaction {}", network_, allocator_, compaction_);
  if (fabric_) {
    outcome.fields["strategy"] = to_string(strategy_);
    outcome.fields["bytes"] = bytes_;
    outcome.text +=
        fmt::format(" ({}, {} bytes a node)", to_string(strategy_), with_commas(bytes_));
  }
  outcome.text += "\n\n";
  return outcome;
}

void JobStreamMachine::end_outcome(Outcome& outcome) const {
  const CompactorTotals totals = compactor_ ? compactor_->totals() : CompactorTotals{};
  outcome.fields["compaction_cycles"] = totals.cycles;
  outcome.fields["bytes_verified"] = totals.bytes_verified;
  if (!totals.verdict.ok()) outcome.text += "A compaction failed, and the run ended there.\n";
  add_verdict(outcome, totals.verdict);
}

Json fragmentation_json(const Fragmentation& fragmentation) {
  return {{"internal", fragmentation.internal},
          {"external", fragmentation.external},
          {"total", fragmentation.total}};
}

}  // namespace flitcube
