#include "app/prove/proof_report.h"

#include <fmt/format.h>

#include "app/terminal/display.h"
#include "sw/base/text.h"

namespace flitcube {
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
  Json bounded = Json::array();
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
      tallies.bounded.push_back({{"name", each.name}, {"depth", each.depth}});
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

  outcome.fields = {
      {"ok", outcome.ok},
      {"link_ports", report.subject.link_ports},
      {"switch", report.subject.router.ports == Ports::kNone},
      {"clock_gating", report.gates_its_clock},
      {"quiet_cycles", report.subject.quiet_cycles},
      {"max_wait", report.subject.max_wait != 0 ? Json(report.subject.max_wait) : Json()},
      {"proved", ports.never},
      {"bounded", tallies.bounded},
      {"refuted", ports.raised},
      {"undecided", tallies.undecided},
      {"counterexample", nullptr},
      {"random_runs", report.findings.random_runs},
      {"longest_run", report.findings.longest_run},
      {"covers", {{"reached", covers.raised}, {"unreached", unreached}}},
      {"lemmas",
       {{"apply", report.has_our_registers},
        {"proved", lemmas.never},
        {"refuted", lemmas.raised},
        {"undecided", lemmas.open}}}};
  if (refuted != nullptr) {
    outcome.fields["counterexample"] = {{"property", refuted->name},
                                        {"cycle", refuted->witness.size() - 1}};
  }
  if (report.watched) {
    outcome.fields["counterexample"].update({{"input", report.watched->input},
                                             {"vc", report.watched->vc},
                                             {"output", report.watched->output}});
  }
  return outcome;
}

}  // namespace flitcube
