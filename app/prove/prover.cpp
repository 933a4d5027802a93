#include "app/prove/prover.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "app/prove/abc.h"
#include "app/prove/induction.h"
#include "app/prove/random_search.h"
#include "app/terminal/program_context.h"
#include "models/config/timing.h"
#include "sw/base/invariant.h"

namespace flitcube {
namespace {

using Kind = Property::Kind;
using Method = ProofStep::Method;

// Enough to find most faults, and few enough to cost a correct design little.
constexpr std::uint64_t kFirstRuns = 16'384;
// To find what else a faulty design breaks.
constexpr std::uint64_t kRunsOnceFailed = 4096;
// To learn which of the built router's registers go their own way.
constexpr std::uint64_t kRunsForTwins = 2048;
// The long runs get this far before any solver takes their time.
constexpr std::uint64_t kFirstLongRun = 20'000;
constexpr std::uint64_t kCyclesOfAClimb = 60'000;

std::vector<Finding> findings_of(const ProofModel& model) {
  std::vector<Finding> all;
  for (const ProofStep& step : proof_steps()) {
    for (const Property& property : step.properties) {
      const auto found = model.assertions.find(std::string(property.name));
      if (found != model.assertions.end()) all.push_back({found->first, found->second, &property});
    }
  }
  invariant(all.size() == model.assertions.size(), "proof_steps() lists every assertion");
  for (const auto& [name, alarm] : model.covers) all.push_back({name, alarm});
  return all;
}

class Prover {
 public:
  Prover(const ProofModel& model, const ProofSubject& subject, const ProofEffort& effort)
      : model_(model), subject_(subject), effort_(effort), all_(findings_of(model)) {}

  Findings run() {
    const Deadline deadline = effort_.deadline;
    Search first = search_for(open_where([](const Finding&) { return true; }));
    repeat(first, deadline.share(0.25), "trying random traffic", [&] {
      first.random.run_briefly();
      return first.random.runs() < (has_failed() ? kRunsOnceFailed : kFirstRuns);
    });
    for (Finding* wait : open_where([](const Finding& each) {
           return each.is(Kind::kWait) || each.is(Kind::kSearchedFor);
         })) {
      if (!has_failed()) climb(*wait, deadline.share(0.25));
    }
    // If the proofs do not finish, there must be time left to give a depth.
    const Deadline for_proofs = deadline.share(0.85);
    for (const ProofStep& step : proof_steps()) {
      if (!has_failed()) take_step(step, for_proofs);
    }
    if (!unsettled().empty()) {
      search_on(Deadline(std::min(effort_.search_seconds, deadline.seconds_left())));
    }
    return {all_, runs_, longest_run_};
  }

 private:
  using Group = std::vector<Finding*>;

  struct Search {
    Group group;
    RandomSearch random;
  };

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
    return open_where(
        [](const Finding& each) { return !each.is(Kind::kLemma) && !each.is(Kind::kSearchedFor); });
  }

  Question question_on(const Group& group) const {
    Question question;
    for (const Finding* finding : group) question.goals.push_back(finding->alarm);
    for (const Finding& finding : all_) {
      // What is known of the built router says nothing of the tagged one, and doubles the circuit.
      const bool is_of_built = finding.is(Kind::kBuilt) || finding.name == "builds_the_same_fronts";
      if (finding.never && !is_of_built) question.silent.push_back(finding.alarm);
    }
    return question;
  }

  WorkPhase status(const std::string& work) const {
    return WorkPhase(program_context(), fmt::format("{} ({:.0f} s left at most)", work,
                                                    effort_.deadline.seconds_left()));
  }

  Search search_for(const Group& group, const std::vector<Literal>& observed = {}) {
    return {group, RandomSearch(model_, question_on(group).goals, run_shape(subject_),
                                effort_.seed + searches_++, observed)};
  }

  // Until `step` says to stop.
  void repeat(Search& search, Deadline deadline, const char* work,
              const std::function<bool()>& step) {
    const WorkPhase line = status(work);
    const std::uint64_t runs_before = search.random.runs();
    for (bool goes_on = true; goes_on && !deadline.has_passed();) {
      goes_on = step();
      for (std::size_t index = 0; index < search.group.size(); ++index) {
        const Stimulus& found = search.random.witnesses()[index];
        Stimulus& witness = search.group[index]->witness;
        if (!found.empty() && (witness.empty() || found.size() < witness.size())) witness = found;
      }
    }
    runs_ += search.random.runs() - runs_before;
    longest_run_ = std::max(longest_run_, search.random.longest_run());
  }

  void climb(Finding& wait, Deadline deadline) {
    std::vector<Literal> counter;
    for (const auto& bit : model_.signals.at(std::string(wait.property->where))) {
      counter.push_back(bit.value_or(0));
    }
    Search search = search_for({&wait}, counter);
    repeat(search, deadline, "looking for traffic that keeps a flit waiting", [&] {
      search.random.climb(counter);
      return wait.is_open() && search.random.work() < kCyclesOfAClimb + 100 * subject_.max_wait;
    });
  }

  // Those that random traffic cannot tell apart.
  std::vector<Twin> likely_twins(Deadline deadline) {
    std::vector<Twin> twins = model_.namesakes;
    std::vector<Literal> observed;
    for (const auto [built, tagged] : twins) observed.insert(observed.end(), {built, tagged});
    Search search = search_for({}, observed);
    repeat(search, deadline, "comparing the built router's registers", [&] {
      search.random.run_briefly([&](const Simulator& simulator) {
        std::erase_if(twins, [&](const Twin& twin) {
          return simulator.value(twin.built) != simulator.value(twin.tagged);
        });
      });
      return search.random.runs() < kRunsForTwins;
    });
    return twins;
  }

  // The numbers of cycles to try an induction over.
  std::set<unsigned> spans_for(Method method) const {
    const RouterConfig& router = subject_.router;
    const unsigned stages = router.stages + static_cast<unsigned>(head_wait(router));
    // Some properties need the pipelines to have been refilled, and progress a little longer.
    // A multicast's head goes through them once for each branch.
    const unsigned passes = router.multicast ? 2 : 1;
    if (method == Method::kInduction) return {1, stages, stages + 2, passes * stages + 4};
    if (method == Method::kCorrespondence) return {1, stages, stages + 1, stages + 3};
    // A bound that is far too generous is no harder to prove than the true one.
    const unsigned rivals = (subject_.link_ports + 1) * router.all_vcs();
    const auto over = [&](unsigned wait) { return std::min(wait, subject_.max_wait) + stages + 2; };
    // The last is for routers in which no lemma follows a head up to the starvation limit.
    return {over(rivals), over(2 * rivals), over(4 * rivals),
            over(4 * rivals + subject_.starvation_limit())};
  }

  void take_step(const ProofStep& step, Deadline deadline) {
    const Group group = open_where([&](const Finding& finding) {
      return std::ranges::count(step.properties, finding.name, &Property::name) != 0;
    });
    if (group.empty() || step.method == Method::kNone) return;
    if (step.method == Method::kReachability) return find_invariant(group, deadline.share(0.25));

    Question question = question_on(group);
    if (step.method == Method::kCorrespondence) question.twins = likely_twins(deadline);
    const WorkPhase line = status(fmt::format("proving {} by induction", group.back()->name));
    for (const unsigned cycles : spans_for(step.method)) {
      if (deadline.has_passed()) return;
      if (!is_unsatisfiable(induction_step(model_.circuit, question, cycles), deadline)) continue;
      const bool holds = is_unsatisfiable(base_case(model_.circuit, question, cycles), deadline);
      return take_answer(group, {.never = holds});
    }
  }

  // For what induction has left open.
  void search_on(Deadline deadline) {
    Search search = search_for(open_where([](const Finding&) { return true; }));
    repeat(search, deadline.share(0.4), "trying long runs of random traffic", [&] {
      search.random.run_further();
      return !unsettled().empty() && search.random.longest_run() < kFirstLongRun;
    });
    search_exhaustively(deadline.share(0.4));
    if (unsettled().empty()) return;
    repeat(search, deadline.share(0.5), "trying more random traffic", [&] {
      search.random.run_briefly();
      search.random.run_further();
      return !unsettled().empty();
    });
    const Group last = unsettled();
    for (std::size_t index = 0; index < last.size() && !has_failed(); ++index) {
      find_invariant({last[index]}, deadline.share(1.0 / (last.size() - index)));
    }
  }

  void search_exhaustively(Deadline deadline) {
    const WorkPhase line = status("trying all traffic, to ever greater depth");
    for (Group group; !(group = unsettled()).empty();) {
      // Lemmas would only weigh this search down.
      const Answer answer = bounded_search(model_.circuit, {question_on(group).goals}, deadline);
      take_answer(group, answer);
      if (answer.stimulus.empty()) return;
    }
  }

  void find_invariant(const Group& group, Deadline deadline) {
    const WorkPhase line = status(fmt::format("looking for a proof of {}", group.back()->name));
    take_answer(group, reachability(model_.circuit, question_on(group), deadline));
  }

  void take_answer(const Group& group, const Answer& answer) {
    Simulator simulator(model_.circuit, question_on(group).goals);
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

  const ProofModel& model_;
  const ProofSubject& subject_;
  ProofEffort effort_;
  std::vector<Finding> all_;
  std::uint64_t searches_ = 0, runs_ = 0, longest_run_ = 0;
};

}  // namespace

Findings prove(const ProofModel& model, const ProofSubject& subject, const ProofEffort& effort) {
  return Prover(model, subject, effort).run();
}

}  // namespace flitcube
