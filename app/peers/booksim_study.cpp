#include "app/peers/booksim_study.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/peers/booksim_load.h"
#include "app/peers/booksim_network.h"
#include "app/peers/booksim_patterns.h"
#include "app/peers/booksim_router.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr const char* kFixedLength = "a run here has a fixed length, which no threshold ends";

void translate_window(BookSimKeys& keys, TrafficSpec& spec) {
  constexpr std::int64_t kMaxPeriods = 1000;
  constexpr std::int64_t kUsualWarmupPeriods = 3;
  const bool has_warmup = keys.overridden("--warmup", {"warmup_periods", "sample_period"});
  const bool has_cycles = keys.overridden("--cycles", {"max_samples", "sample_period"});
  if (has_warmup && has_cycles) return;
  const Cycle period = keys.integer("sample_period", 1, kMaxTrafficCycles / kMaxPeriods);
  std::int64_t warmup = keys.integer("warmup_periods", 0, kMaxPeriods - 1);
  if (warmup == 0) {
    warmup = kUsualWarmupPeriods;
    if (!has_warmup) {
      keys.not_modelled("warmup_periods", "warm-up here is 3 periods, settled or not");
      keys.notice_unless_default({"warmup_thres", "acc_warmup_thres"}, kFixedLength);
    }
  }
  spec.warmup = warmup * period;
  if (has_cycles) return;
  spec.cycles =
      std::max<std::int64_t>(keys.integer("max_samples", 1, kMaxPeriods) - warmup, 1) * period;
}

void judge_measurement(BookSimKeys& keys) {
  if (keys.choice("sim_type", {"latency", "throughput"}) == "latency") {
    keys.notice_unless_default({"latency_thres", "stopping_thres"}, kFixedLength);
  }
  keys.notice_unless_default({"acc_stopping_thres"}, kFixedLength);
  keys.notice_unless_default({"sim_count"}, "there is one run here; a sweep makes several");
  keys.notice_unless_default(
      {"include_queuing"},
      "latency here includes the wait at the source, which is its part `queue`");
  keys.notice_unless_default({"measure_stats"}, "all traffic here is measured");
  constexpr const char* kNoPower = "its power model is not run here";
  keys.notice_unless_default({"sim_power"}, kNoPower);
  if (!keys.has_default("sim_power")) {
    keys.notice_unless_default({"channel_width", "tech_file"}, kNoPower);
  }
}

void judge_classes(BookSimKeys& keys) {
  keys.refuse_unless_default({"classes"}, "there is one class of traffic here");
  if (lower_case(keys.text("priority")) == "class" && keys.has_default("classes")) {
    keys.no_effect({"priority"}, "there is one class of traffic");
  } else {
    keys.refuse_unless_default({"priority"}, "packets here have no priority");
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
  judge_measurement(keys);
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
