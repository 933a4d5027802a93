#include "app/prove/proof_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/display.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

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
  for (const Finding& each : report.router.all) {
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
        each.property->kind == Property::Kind::kProgress && each.depth <= report.quiet_cycles;
  }
  for (const Finding& each : report.arbiter.all) {
    if (each.property != nullptr) tallies.lemmas.add(each);
  }
  return tallies;
}

std::string lemma_text(const Tally& lemmas, const ProofReport& report) {
  if (!report.has_our_registers) {
    return "This RTL lacks some of our registers, so the lemmas about them cannot help.\n";
  }
  if (lemmas.raised.empty() || report.is_shipped_rtl) return {};
  return fmt::format("This RTL departs from ours in {}, which is no fault in itself.\n",
                     joined(lemmas.raised, ", "));
}

std::string bounded_text(const ProofReport& report, const Tallies& tallies) {
  std::string text = fmt::format(
      "Nothing is refuted, but {} of the {} port properties are not proved for all time. They "
      "also held in {} random runs.\n",
      tallies.ports.open.size(), tallies.ports.rows.size(), with_commas(report.router.random_runs));
  if (tallies.progress_is_untested) {
    text += fmt::format(
        "Only those runs test progress, since the depth is within the {} quiet cycles.\n",
        report.quiet_cycles);
  }
  return text + "More --seconds, or a smaller router, gets further.\n";
}

std::string refutation_text(const Finding& refuted, const ProofReport& report) {
  std::string text =
      fmt::format("FAILED: {} is refuted in cycle {}", refuted.name, refuted.witness.size() - 1);
  if (report.watched) {
    text += fmt::format(", by the flit with tag 0 from {}, virtual channel {}, to {}",
                        report.watched->input, report.watched->vc, report.watched->output);
  }
  text += ".\n";
  if (refuted.property->kind != Property::Kind::kProgress) return text;
  return text + fmt::format(
                    "No port had moved for {} cycles. If your router may take longer over a flit "
                    "or a credit, raise --quiet-cycles.\n",
                    report.quiet_cycles);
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
  const Finding* refuted = first_refuted(report.router);

  Outcome outcome{.ok = false};
  outcome.text = fmt::format("At the ports of a router with {} link{}\n{}", report.link_ports,
                             report.link_ports == 1 ? "" : "s", format_table(ports.rows));
  if (!lemmas.rows.empty())
    outcome.text += "\nLemmas about our insides\n" + format_table(lemmas.rows);
  outcome.text += '\n' + lemma_text(lemmas, report);
  if (refuted != nullptr) {
    outcome.text += refutation_text(*refuted, report);
  } else if (report.is_shipped_rtl && !lemmas.raised.empty()) {
    outcome.text += fmt::format("FAILED: our own RTL breaks {}.\n", joined(lemmas.raised, ", "));
  } else if (!tallies.undecided.empty()) {
    outcome.text += "FAILED: the time ran out before each property was checked; raise --seconds.\n";
  } else if (!unreached.empty()) {
    outcome.text += fmt::format("FAILED: the proofs may be empty, since no run reached {}.\n",
                                joined(unreached, ", "));
  } else {
    outcome.ok = true;
    outcome.text += ports.open.empty()
                        ? "Every port property is proved for all time, and every cover reached.\n"
                        : bounded_text(report, tallies);
  }

  outcome.fields = {{"ok", outcome.ok},
                    {"link_ports", report.link_ports},
                    {"quiet_cycles", report.quiet_cycles},
                    {"proved", ports.never},
                    {"bounded", tallies.bounded},
                    {"refuted", ports.raised},
                    {"undecided", tallies.undecided},
                    {"counterexample", nullptr},
                    {"random_runs", report.router.random_runs},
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
