#include "app/prove/prover.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "app/prove/abc.h"
#include "app/prove/induction.h"
#include "sw/base/invariant.h"
#include "sw/base/status_line.h"

namespace flitcube {
namespace {

// Enough to find most faults, and few enough to cost a correct design little.
constexpr std::uint64_t kFirstRuns = 16'384;
// To find what else a faulty design breaks.
constexpr std::uint64_t kRunsOnceFailed = 4096;

class Prover {
 public:
  Prover(const ProofModel& model, const ProofEffort& effort, Deadline deadline)
      : circuit_(model.circuit),
        stages_(effort.stages),
        deadline_(deadline),
        random_(model, effort.shape, effort.seed) {
    for (const ProofStep& step : proof_steps()) {
      for (const Property& property : step.properties) {
        const auto found = model.assertions.find(std::string(property.name));
        if (found != model.assertions.end())
          all_.push_back({found->first, found->second, &property});
      }
    }
    invariant(all_.size() == model.assertions.size(), "proof_steps() lists every assertion");
    for (const auto& [name, alarm] : model.covers) all_.push_back({name, alarm});
  }

  Findings run() {
    search_at_random(deadline_.share(0.25), [&] {
      return random_.runs() < (has_failed() ? kRunsOnceFailed : kFirstRuns);
    });
    // If the proofs do not finish, there must be time left to give a depth.
    const Deadline for_proofs = deadline_.share(0.85);
    for (const ProofStep& step : proof_steps()) {
      if (!has_failed()) take_step(step, for_proofs);
    }
    search_exhaustively(deadline_.share(0.5));
    search_at_random(deadline_.share(0.4), [&] { return !unsettled().empty(); });
    const Group last = unsettled();
    for (std::size_t index = 0; index < last.size() && !has_failed(); ++index) {
      find_invariant({last[index]}, deadline_.share(1.0 / (last.size() - index)));
    }
    return {all_, random_.runs()};
  }

 private:
  using Group = std::vector<Finding*>;

  Group open_where(const std::function<bool(const Finding&)>& wanted) {
    Group group;
    for (Finding& finding : all_) {
      if (finding.is_open() && wanted(finding)) group.push_back(&finding);
    }
    return group;
  }

  bool has_failed() const {
    return std::ranges::any_of(
        all_, [](const Finding& each) { return each.is_at_ports() && !each.witness.empty(); });
  }

  // What the verdict still depends on.
  Group unsettled() {
    if (has_failed()) return {};
    return open_where([](const Finding& each) { return !each.property || each.is_at_ports(); });
  }

  Question question_on(const Group& group) const {
    Question question;
    for (const Finding* finding : group) question.goals.push_back(finding->alarm);
    for (const Finding& finding : all_) {
      if (finding.never) question.silent.push_back(finding.alarm);
    }
    return question;
  }

  StatusLine status(const std::string& work) const {
    return StatusLine(fmt::format("{} ({:.0f} s left at most)", work, deadline_.seconds_left()));
  }

  void search_at_random(Deadline deadline, const std::function<bool()>& goes_on) {
    const Group group = open_where([](const Finding&) { return true; });
    const std::vector<Literal> alarms = question_on(group).goals;
    Simulator simulator(circuit_, alarms);
    const StatusLine line = status("trying random traffic");
    while (!deadline.has_passed() && goes_on()) {
      std::vector<Stimulus> found = random_.run_once(simulator, alarms);
      for (std::size_t index = 0; index < group.size(); ++index) {
        Stimulus& witness = group[index]->witness;
        if (found[index].empty() || (!witness.empty() && witness.size() <= found[index].size())) {
          continue;
        }
        witness = std::move(found[index]);
      }
    }
  }

  void take_step(const ProofStep& step, Deadline deadline) {
    const Group group = open_where([&](const Finding& finding) {
      return std::ranges::count(step.properties, finding.name, &Property::name) != 0;
    });
    if (group.empty()) return;
    if (step.is_about_arbiters) return find_invariant(group, deadline.share(0.25));

    const StatusLine line = status(fmt::format("proving {} by induction", group.back()->name));
    const Question question = question_on(group);
    // Some properties need the pipelines to have been refilled, and progress a little longer.
    for (const unsigned cycles : std::set{1U, stages_, stages_ + 2, stages_ + 4}) {
      if (deadline.has_passed()) return;
      if (!is_unsatisfiable(induction_step(circuit_, question, cycles), deadline)) continue;
      const bool holds = is_unsatisfiable(base_case(circuit_, question, cycles), deadline);
      return take_answer(group, {.never = holds});
    }
  }

  void search_exhaustively(Deadline deadline) {
    const StatusLine line = status("trying all traffic, to ever greater depth");
    for (Group group; !(group = unsettled()).empty();) {
      // Lemmas would only weigh this search down.
      const Answer answer = bounded_search(circuit_, {question_on(group).goals}, deadline);
      take_answer(group, answer);
      if (answer.stimulus.empty()) return;
    }
  }

  void find_invariant(const Group& group, Deadline deadline) {
    const StatusLine line = status(fmt::format("looking for a proof of {}", group.back()->name));
    take_answer(group, reachability(circuit_, question_on(group), deadline));
  }

  void take_answer(const Group& group, const Answer& answer) {
    Simulator simulator(circuit_, question_on(group).goals);
    bool is_borne_out = answer.stimulus.empty();
    for (Finding* finding : group) {
      finding->never = answer.never;
      finding->depth = std::max(finding->depth, answer.depth);
      if (const auto cycle = simulator.replay(answer.stimulus, finding->alarm)) {
        finding->witness.assign(answer.stimulus.begin(), answer.stimulus.begin() + *cycle + 1);
        is_borne_out = true;
      }
    }
    invariant(is_borne_out, "a solver's counterexample fails when it is replayed");
  }

  const Circuit& circuit_;
  unsigned stages_;
  Deadline deadline_;
  RandomSearch random_;
  std::vector<Finding> all_;
};

}  // namespace

Findings prove(const ProofModel& model, const ProofEffort& effort, Deadline deadline) {
  return Prover(model, effort, deadline).run();
}

}  // namespace flitcube
