#include "app/peers/booksim_study.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "app/peers/booksim_parts.h"
#include "models/config/timing.h"
#include "sw/base/text.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Group kBookSim{"booksim", units::kNone, "what became of each key of the BookSim file"};
constexpr Text kBookSimNetwork{"network", units::kNone, "the network that the file describes"};
constexpr Sentences kHonoured{"honoured", units::kNone,
                              "keys that do here what they do in BookSim"};
constexpr Sentences kOverridden{"overridden", units::kNone, "keys whose place an option took"};
constexpr Sentences kNoEffect{"no_effect", units::kNone,
                              "keys that, given the others, change no cycle in BookSim either"};
constexpr Sentences kNotModelled{"not_modelled", units::kNone,
                                 "keys of which a notice says what happened instead"};
constexpr Text kSeedFrom{"seed_from", units::kNone, "`time` if the file had its seed drawn"};

}  // namespace
}  // namespace figures

namespace {

constexpr std::int64_t kMaxBookSimClasses = 64;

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

// BookSim's terminal takes the next packet of a class in the cycle after the last one's tail has
// left. So the classes take turns, however long their queues are.
void translate_sources(BookSimKeys& keys, bool has_other_classes, TrafficSpec& spec) {
  const bool counts_queueing = keys.lenient_integer("include_queuing", -kMaxBookSimInteger) == 1;
  if (loops_through_router(keys.config())) {
    spec.counts_queueing = counts_queueing;
    spec.replies_go_first = has_other_classes || spec.kinds.front().reply_flits > 0;
  } else if (!counts_queueing) {
    keys.not_modelled("include_queuing",
                      "with several queues at a source, latency includes the wait in them");
  }
}

void judge_priority(BookSimKeys& keys, std::size_t classes) {
  if (lower_case(keys.text("priority")) == "class") {
    if (classes == 1) return keys.no_effect({"priority"}, "there is one class of traffic");
    std::vector<std::string> ranks = booksim_items(keys.text("class_priority"));
    ranks.resize(std::min(ranks.size(), classes));
    if (std::ranges::adjacent_find(ranks, std::not_equal_to()) == ranks.end()) {
      return keys.no_effect({"priority", "class_priority"}, "all classes have one priority");
    }
    keys.not_modelled("class_priority", "packets here have no priority");
  }
  keys.only_default({"priority"}, "packets here have no priority");
}

// `kinds` are those of all classes.
void judge_sharing(BookSimKeys& keys, const std::vector<PacketKind>& kinds) {
  if (std::ranges::any_of(kinds, &PacketKind::reply_flits)) {
    keys.not_modelled("classes",
                      "a reply here is of its request's class; in BookSim any class may send it");
  }
  if (keys.config().router.vcs > 1 && std::ranges::max(kinds, {}, &PacketKind::flits).flits > 1) {
    keys.approximated("classes",
                      "the classes of a node take turns by packets here, and by flits in BookSim, "
                      "so past saturation they share the network otherwise");
  }
}

// --rate is the load of all classes, which keep the shares that the file gives them.
std::vector<double> shares_of_load(BookSimKeys& keys, std::size_t classes) {
  if (classes == 1) return {1};
  std::vector<double> shares;
  double sum = 0;
  for (std::size_t index = 0; index < classes; ++index) {
    keys.select_class(index, classes);
    sum += shares.emplace_back(file_load(keys));
  }
  for (double& share : shares) share = sum > 0 ? share / sum : 1 / static_cast<double>(classes);
  return shares;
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
  translate_window(keys, spec);

  std::vector classes(keys.integer("classes", 1, kMaxBookSimClasses), spec);
  const auto shares = options.rate ? shares_of_load(keys, classes.size()) : std::vector<double>();
  std::vector<PacketKind> kinds;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    TrafficSpec& one = classes[index];
    keys.select_class(index, classes.size());
    one.pattern = translate_pattern(keys, topology);
    translate_load(keys, options.rate ? *options.rate * shares[index] : options.rate, one);
    if (topology != nullptr) translate_vc_ranges(keys, *topology, one);
    translate_sources(keys, classes.size() > 1, one);
    kinds.insert(kinds.end(), one.kinds.begin(), one.kinds.end());
  }
  if (classes.size() > 1) judge_sharing(keys, kinds);
  judge_switch_holding(keys, kinds);
  keys.choice("sim_type", {"latency", "throughput"});
  judge_priority(keys, classes.size());
  BookSimAccount account = keys.account();
  return {*topology, std::move(classes), std::move(account)};
}

void add_booksim_account(Outcome& outcome, const BookSimStudy& study) {
  const BookSimAccount& account = study.account;
  std::vector<std::string> idle;
  if (!account.without_effect.empty()) outcome.text += "\n";
  for (const auto& [key, reason] : account.without_effect) {
    idle.push_back(key);
    outcome.text += fmt::format("no effect, here or in BookSim: {} ({})\n", key, reason);
  }
  using namespace figures;
  Results keys;
  keys.set(kBookSimNetwork, booksim_name(study.topology)).set(kHonoured, account.honoured);
  keys.set(kOverridden, account.overridden).set(kNoEffect, std::move(idle));
  keys.set(kNotModelled, account.not_modelled);
  if (account.drew_seed) keys.set(kSeedFrom, "time");
  outcome.add(Results().set(kBookSim, std::move(keys)));
  outcome.notices.insert(outcome.notices.begin(), account.notices.begin(), account.notices.end());
}

}  // namespace flitcube
