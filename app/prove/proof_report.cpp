#include "app/prove/proof_report.h"

#include <fmt/format.h>

#include "app/terminal/display.h"
#include "sw/base/text.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Whole kProvedLinks{"link_ports", units::kNone, "of the router"};
constexpr Flag kIsSwitch{"switch", units::kNone, "whether the keys are of the network's switch"};
constexpr Flag kIsGated{"clock_gating", units::kNone, "whether it was built with clock gates"};
constexpr Whole kQuietCycles{"quiet_cycles", units::kCycles, "as --quiet-cycles gives it"};
constexpr Whole kLongestWait{"max_wait", units::kCycles, "as --max-wait gives it"};
constexpr Sentences kProved{"proved", units::kNone, "what no traffic of any length breaks"};
constexpr Rows kBounded{"bounded", units::kNone, "properties that hold for some cycles at least"};
constexpr Text kBoundedName{"name", units::kNone, "of the property"};
constexpr Whole kDepth{"depth", units::kCycles, "no traffic breaks it so soon after the reset"};
constexpr Sentences kRefuted{"refuted", units::kNone, "what some traffic breaks"};
constexpr Sentences kUndecided{"undecided", units::kNone,
                               "what was left open when the time ran out, or another was refuted"};
constexpr Group kCounterexample{"counterexample", units::kNone, "the soonest failure"};
constexpr Text kFailedProperty{"property", units::kNone, "the property that fails"};
constexpr Whole kFailingCycle{"cycle", units::kNone, "in which it fails; 0 is the reset"};
constexpr Text kBlamedInput{"input", units::kNone, "by which the flit to blame came"};
constexpr Whole kBlamedVc{"vc", units::kNone, "that flit's virtual channel"};
constexpr Text kBlamedOutput{"output", units::kNone, "for which that flit was bound"};
constexpr Whole kRandomRuns{"random_runs", units::kNone,
                            "of random traffic, in search of a failure"};
constexpr Whole kLongestRun{"longest_run", units::kCycles, "of the random runs"};
constexpr Group kCovers{"covers", units::kNone,
                        "situations that must be possible, or a proof might be empty"};
constexpr Sentences kReached{"reached", units::kNone, "covers that some traffic reaches"};
constexpr Sentences kUnreached{"unreached", units::kNone, "covers that none was found to reach"};
constexpr Group kLemmas{"lemmas", units::kNone,
                        "claims about our own registers, which help proofs"};
constexpr Flag kLemmasApply{"apply", units::kNone, "whether the RTL has those registers"};

}  // namespace
}  // namespace figures

namespace {

using Kind = Property::Kind;
using Names = std::vector<std::string>;

// Findings of one kind, by what became of them.
struct Tally {
  Names never, raised, open;
  std::vector<std::vector<std::string>> rows;

  void add(const Finding& finding) {
    (finding.never ? never : finding.is_open() ? open : raised).push_back(finding.name);
    if (finding.property == nullptr) return;
    rows.push_back({finding.name, result_of(finding), std::string(finding.property->meaning)});
  }

  static std::string result_of(const Finding& finding) {
    if (finding.never) return "proved for all time";
    if (!finding.is_open()) return fmt::format("REFUTED in cycle {}", finding.witness.size() - 1);
    return finding.depth > 0 ? fmt::format("holds for {} cycles", finding.depth) : "undecided";
  }
};

struct Tallies {
  Tally ports, lemmas, covers;
  // Of the port properties that are open.
  Table bounded;
  Names undecided;
  bool progress_is_untested = false;
};

Tallies tally(const ProofReport& report) {
  Tallies tallies;
  for (const Finding& each : report.findings.all) {
    if (each.is(Kind::kSearchedFor) && each.is_open()) continue;
    (!each.property       ? tallies.covers
     : each.is_at_ports() ? tallies.ports
                          : tallies.lemmas)
        .add(each);
    if (!each.is_at_ports() || !each.is_open()) continue;
    if (each.depth == 0) {
      tallies.undecided.push_back(each.name);
    } else {
      tallies.bounded.emplace_back()
          .set(figures::kBoundedName, each.name)
          .set(figures::kDepth, each.depth);
    }
    tallies.progress_is_untested |=
        each.is(Kind::kProgress) && each.depth <= report.subject.quiet_cycles;
  }
  return tallies;
}

std::string heading(const ProofReport& report) {
  const unsigned links = report.subject.link_ports;
  return fmt::format("At the ports of a {} with {} link{}, built {} clock gates\n",
                     report.subject.router.ports == Ports::kNone ? "switch" : "router", links,
                     links == 1 ? "" : "s", report.gates_its_clock ? "with" : "without");
}

std::string lemma_text(const Tallies& tallies, const ProofReport& report) {
  if (!report.has_our_registers) {
    return "This RTL lacks some of our registers, so the lemmas about them cannot help.\n";
  }
  const Tally& ports = tallies.ports;
  if (tallies.lemmas.raised.empty() || !ports.raised.empty() || !ports.open.empty() ||
      report.is_shipped_rtl) {
    return {};
  }
  return fmt::format("This RTL departs from ours in {}, which does no harm at its ports.\n",
                     joined(tallies.lemmas.raised, ", "));
}

// A lemma speaks of few registers, so one that is refuted says where to look.
std::string pointer_text(const ProofReport& report) {
  std::string text;
  for (const Finding& each : report.findings.all) {
    if (!each.is(Kind::kLemma) || each.witness.empty()) continue;
    text += fmt::format("The lemma {} is refuted: look in {}.\n", each.name, each.property->where);
  }
  return text;
}

std::string bounded_text(const ProofReport& report, const Tallies& tallies) {
  std::string text = fmt::format(
      "{} of the {} port properties {} not proved for all time. Nothing was refuted in {} random "
      "runs of up to {} cycles.\n",
      tallies.ports.open.size(), tallies.ports.rows.size(),
      tallies.ports.open.size() == 1 ? "is" : "are", with_commas(report.findings.random_runs),
      with_commas(report.findings.longest_run));
  if (tallies.progress_is_untested) {
    text += fmt::format(
        "Only those runs test progress, since the depth is within the {} quiet cycles.\n",
        report.subject.quiet_cycles);
  }
  return text + "More --seconds, or a smaller router, gets further." +
         (report.allows_bounded ? "\n" : " --allow-bounded accepts this result.\n");
}

std::string advice_on(const Finding& refuted, const ProofSubject& subject) {
  if (refuted.is(Kind::kProgress)) {
    return fmt::format(
        "No port had moved for {} cycles. If your router may take longer over a flit or a credit, "
        "raise --quiet-cycles.\n",
        subject.quiet_cycles);
  }
  if (refuted.is(Kind::kWait)) {
    return fmt::format("It could move, and was passed over for more than {} cycles in a row.\n",
                       subject.max_wait);
  }
  if (refuted.name != "no_change_when_built") return {};
  return "Look for logic that depends on TAG_BITS or CLOCK_GATING, or on an undefined value.\n";
}

std::string refutation_text(const Finding& refuted, const ProofReport& report) {
  std::string text =
      fmt::format("FAILED: {} is refuted in cycle {}", refuted.name, refuted.witness.size() - 1);
  if (report.watched) {
    text += fmt::format(", by the flit with tag 0{} from {}, virtual channel {}, to {}",
                        refuted.is(Kind::kWait) ? " or 1" : "", report.watched->input,
                        report.watched->vc, report.watched->output);
  }
  return text + ".\n" + advice_on(refuted, report.subject);
}

std::optional<Results> counterexample_figures(const Finding* refuted, const ProofReport& report) {
  using namespace figures;
  if (refuted == nullptr) return std::nullopt;
  Results found;
  found.set(kFailedProperty, refuted->name).set(kFailingCycle, refuted->witness.size() - 1);
  if (const std::optional<WatchedFlit>& flit = report.watched)
    found.set(kBlamedInput, flit->input).set(kBlamedVc, flit->vc).set(kBlamedOutput, flit->output);
  return found;
}

}  // namespace

Finding* first_refuted(Findings& findings) {
  Finding* first = nullptr;
  for (Finding& each : findings.all) {
    if (!each.is_at_ports() || each.witness.empty()) continue;
    if (first == nullptr || each.witness.size() < first->witness.size()) first = &each;
  }
  return first;
}

Outcome outcome_of(ProofReport report) {
  const Tallies tallies = tally(report);
  const auto& [ports, lemmas, covers] = std::tie(tallies.ports, tallies.lemmas, tallies.covers);
  Names unreached = covers.open;
  unreached.insert(unreached.end(), covers.never.begin(), covers.never.end());
  const Finding* refuted = first_refuted(report.findings);

  Outcome outcome{.ok = false};
  outcome.text = heading(report) + format_table(ports.rows);
  if (!lemmas.rows.empty())
    outcome.text += "\nLemmas about our insides\n" + format_table(lemmas.rows);
  outcome.text += '\n' + lemma_text(tallies, report);
  if (refuted != nullptr) {
    outcome.text += refutation_text(*refuted, report);
  } else if (report.is_shipped_rtl && !lemmas.raised.empty()) {
    outcome.text += fmt::format("FAILED: our own RTL breaks {}.\n", joined(lemmas.raised, ", "));
  } else if (!tallies.undecided.empty()) {
    outcome.text += "FAILED: the time ran out before each property was checked; raise --seconds.\n";
  } else if (!unreached.empty()) {
    outcome.text += fmt::format("FAILED: the proofs may be empty, since no run reached {}.\n",
                                joined(unreached, ", "));
  } else if (!ports.open.empty()) {
    outcome.ok = report.allows_bounded;
    outcome.text += (outcome.ok ? "" : "FAILED: ") + bounded_text(report, tallies);
  } else {
    outcome.ok = true;
    outcome.text += "Every port property is proved for all time, and every cover reached.\n";
  }
  if (!outcome.ok || !ports.open.empty()) outcome.text += pointer_text(report);

  using namespace figures;
  const ProofSubject& subject = report.subject;
  Results own;
  own.set(kOk, outcome.ok).set(kProvedLinks, subject.link_ports);
  own.set(kIsSwitch, subject.router.ports == Ports::kNone).set(kIsGated, report.gates_its_clock);
  own.set(kQuietCycles, subject.quiet_cycles).set(kLongestWait, std::nullopt);
  if (subject.max_wait != 0) own.set(kLongestWait, subject.max_wait);
  own.set(kProved, ports.never).set(kBounded, tallies.bounded).set(kRefuted, ports.raised);
  own.set(kUndecided, tallies.undecided);
  own.set(kCounterexample, counterexample_figures(refuted, report));
  own.set(kRandomRuns, report.findings.random_runs).set(kLongestRun, report.findings.longest_run);
  own.set(kCovers, Results().set(kReached, covers.raised).set(kUnreached, unreached));
  own.set(kLemmas, Results()
                       .set(kLemmasApply, report.has_our_registers)
                       .set(kProved, lemmas.never)
                       .set(kRefuted, lemmas.raised)
                       .set(kUndecided, lemmas.open));
  outcome.add(own);
  return outcome;
}

}  // namespace flitcube
