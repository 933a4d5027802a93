#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/commands/commands.h"
#include "app/prove/proof_report.h"
#include "app/prove/shrink.h"
#include "app/synth/router_kinds.h"
#include "app/terminal/program_context.h"
#include "app/terminal/status_line.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Without --seconds. Our own routers finish far sooner, even on a busy machine.
constexpr double kSecondsInAll = 3600;
constexpr double kSecondsOfSearch = 60;

struct ProveArguments {
  std::optional<std::uint64_t> seconds;
  bool allow_bounded = false;
  std::uint64_t quiet_cycles = ProofSubject().quiet_cycles;
  std::optional<std::uint64_t> max_wait;
  std::optional<std::string> vcd;

  void declare(Options& options) {
    options.add("--seconds", seconds, whole_number(1, 1'000'000),
                "Stop after this long, and say how far the proofs got; by default an hour, with a "
                "minute for what induction leaves open");
    options.flag("--allow-bounded", allow_bounded,
                 "Pass if nothing is refuted, though not all is proved for all time");
    options.add("--quiet-cycles", quiet_cycles, whole_number(1, 4096),
                "A router whose ports are still for this long has done all that it will");
    options.add("--max-wait", max_wait, whole_number(1, 4096),
                "Also prove that a flit which could move is passed over for at most this many "
                "cycles in a row");
    options.add("--vcd", vcd, output_file(), "Write the waveform of a counterexample");
  }
};

void require_provable_size(const ProofSubject& subject) {
  if (subject.buffer_bits() <= kMostBufferBits) return;
  throw InputError(fmt::format(
      "this router's buffers hold {} bits, and a proof takes up to {}; try fewer links, or lower "
      "router.flit_bytes, router.buffer_flits or router.vcs",
      with_commas(subject.buffer_bits()), with_commas(kMostBufferBits)));
}

std::vector<ProofSubject> subjects_of(const ProveArguments& arguments, Invocation& invocation) {
  const Topology& topology = invocation.topology("cube:2");
  std::vector<ProofSubject> subjects;
  for (const RouterConfig& kind : router_kinds(topology, invocation.config.router)) {
    subjects.push_back({kind, topology.port_count(), static_cast<unsigned>(arguments.quiet_cycles),
                        static_cast<unsigned>(arguments.max_wait.value_or(0))});
    require_provable_size(subjects.back());
  }
  return subjects;
}

Outcome prove_one(const ProofSubject& subject, const ProveArguments& arguments,
                  const Invocation& invocation, Deadline deadline) {
  const RtlDesign design(subject.router, subject.link_ports, invocation.fabric);
  const Tool needed_later("yosys-abc", "yosys", program_context());
  const ProofModel model = router_model(design, subject, deadline);
  const ProofEffort effort{invocation.config.seed, deadline,
                           arguments.seconds ? deadline.seconds_left() : kSecondsOfSearch};
  ProofReport report{.subject = subject,
                     .findings = prove(model, subject, effort),
                     .is_shipped_rtl = design.sources == shipped_folder("rtl"),
                     .has_our_registers = model.has_lemmas,
                     .gates_its_clock = design.gates_its_clock,
                     .allows_bounded = arguments.allow_bounded};
  if (Finding* refuted = first_refuted(report.findings)) {
    const Stimulus& witness = refuted->witness =
        shrunk(model, refuted->witness, refuted->alarm, deadline);
    if (!refuted->is(Property::Kind::kBuilt)) {
      report.watched = watched_flit(model, witness, subject.router, subject.link_ports);
    }
    if (arguments.vcd) {
      write_output(*arguments.vcd,
                   counterexample_vcd(model, witness, subject.router, subject.link_ports));
    }
  }
  return outcome_of(report);
}

// The text tells of each router up to the first that fails, and the JSON of the one that did worst.
Outcome run_prove(const ProveArguments& arguments, Invocation& invocation) {
  const Deadline deadline(arguments.seconds ? *arguments.seconds : kSecondsInAll);
  const std::vector<ProofSubject> subjects = subjects_of(arguments, invocation);
  Outcome worst;
  std::string text;
  for (std::size_t index = 0; index < subjects.size() && worst.ok; ++index) {
    Outcome one = prove_one(subjects[index], arguments, invocation,
                            deadline.share(1.0 / (subjects.size() - index)));
    text += (index == 0 ? "" : "\n") + one.text;
    if (index == 0 || !one.ok || !one.fields.at("bounded").empty()) worst = std::move(one);
  }
  worst.text = text;
  return worst;
}

}  // namespace

Command prove_command() {
  return {.name = "prove",
          .summary = "Prove that the RTL router keeps its protocol under any traffic",
          .example = "--topology cube:1 --set router.buffer_flits=4",
          .declare = with_options<ProveArguments, run_prove>,
          .abilities = {.reads_rtl = true}};
}

}  // namespace flitcube
