#include "app/peers/booksim_study.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/peers/booksim_parts.h"
#include "models/config/timing.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// BookSim ends a run, and a warm-up of 0 periods, once its figures settle. Ours have fixed lengths.
void translate_window(BookSimKeys& keys, TrafficSpec& spec) {
  constexpr std::int64_t kMaxPeriods = 1000;
  constexpr std::int64_t kUsualWarmupPeriods = 3;
  const bool has_warmup = keys.overridden("--warmup", {"warmup_periods", "sample_period"});
  const bool has_cycles = keys.overridden("--cycles", {"max_samples", "sample_period"});
  if (has_warmup && has_cycles) return;
  const Cycle period = keys.integer("sample_period", 1, kMaxTrafficCycles / kMaxPeriods);
  std::int64_t warmup = keys.integer("warmup_periods", -kMaxBookSimInteger, kMaxBookSimInteger);
  warmup = warmup > 0 ? std::min(warmup, kMaxPeriods) : kUsualWarmupPeriods;
  spec.warmup = warmup * period;
  if (has_cycles) return;
  const std::int64_t periods = keys.integer("max_samples", 1, kMaxBookSimInteger) - warmup;
  spec.cycles = std::clamp<std::int64_t>(periods, 1, kMaxPeriods) * period;
}

// BookSim's terminal takes its next packet in the cycle after the last one's tail has left.
void translate_sources(BookSimKeys& keys, TrafficSpec& spec) {
  const bool counts_queueing = keys.lenient_integer("include_queuing", -kMaxBookSimInteger) == 1;
  if (loops_through_router(keys.config())) {
    spec.counts_queueing = counts_queueing;
    spec.replies_go_first = spec.kinds.front().reply_flits > 0;
  } else if (!counts_queueing) {
    keys.not_modelled("include_queuing",
                      "with several queues at a source, latency includes the wait in them");
  }
}

void judge_classes(BookSimKeys& keys) {
  keys.only_default({"classes"}, "only the first class of traffic runs");
  if (lower_case(keys.text("priority")) == "class" && keys.has_default("classes")) {
    keys.no_effect({"priority"}, "there is one class of traffic");
  } else {
    keys.only_default({"priority"}, "packets here have no priority");
  }
}

// A grid goes by BookSim's name for it.
std::string booksim_name(const Topology& topology) {
  std::string name = topology.name();
  const std::vector<unsigned> sides = topology.sides();
  if (sides.empty()) return name;
  return fmt::format("{}-ary {}-{}", sides[0], sides.size(), name.substr(0, name.find(':')));
}

}  // namespace

BookSimStudy read_booksim(LineReader lines, Invocation& invocation, BookSimOptions options) {
  if (options.rate) options.given.insert("--rate");
  BookSimKeys keys(std::move(lines), invocation, std::move(options.given));
  TrafficSpec spec{.routing = options.routing};
  keys.set("seed", {"seed"}, [&] { return std::to_string(keys.seed("seed")); });
  translate_router(keys);
  const Topology* const topology = translate_network(keys, invocation, spec);
  spec.pattern = translate_pattern(keys, topology);
  translate_load(keys, options.rate, spec);
  if (topology != nullptr) translate_vc_ranges(keys, *topology, spec);
  translate_window(keys, spec);
  translate_sources(keys, spec);
  judge_switch_holding(keys, spec.kinds);
  keys.choice("sim_type", {"latency", "throughput"});
  judge_classes(keys);
  BookSimAccount account = keys.account();
  return {*topology, std::move(spec), std::move(account)};
}

void add_booksim_account(Outcome& outcome, const BookSimStudy& study) {
  const BookSimAccount& account = study.account;
  Json idle = Json::array();
  if (!account.without_effect.empty()) outcome.text += "\n";
  for (const auto& [key, reason] : account.without_effect) {
    idle.push_back(key);
    outcome.text += fmt::format("no effect, here or in BookSim: {} ({})\n", key, reason);
  }
  Json& fields = outcome.fields["booksim"] = {{"network", booksim_name(study.topology)},
                                              {"honoured", account.honoured},
                                              {"overridden", account.overridden},
                                              {"no_effect", std::move(idle)},
                                              {"not_modelled", account.not_modelled}};
  if (account.drew_seed) fields["seed_from"] = "time";
  outcome.notices.insert(outcome.notices.begin(), account.notices.begin(), account.notices.end());
}

}  // namespace flitcube
