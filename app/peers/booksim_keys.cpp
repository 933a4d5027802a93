#include "app/peers/booksim_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <random>
#include <utility>

#include "app/terminal/program_context.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxListedCauses = 30;

// With BookSim's defaults.
constexpr std::string_view kPlainKeys =
    "topology=torus k=8 n=2 c=1 x=8 y=8 xr=1 yr=1 network_file= use_noc_latency=1 subnets=1 "
    "routing_function=none link_failures=0 fail_seed=0 router=iq credit_delay=0 "
    "internal_speedup=1 input_speedup=1 output_speedup=1 output_buffer_size=-1 noq=0 "
    "speculative=0 spec_check_elig=1 spec_check_cred=1 spec_mask_by_reqs=0 spec_sw_allocator=prio "
    "num_vcs=16 vc_buf_size=8 buf_size=-1 buffer_policy=private wait_for_tail_credit=0 "
    "vc_busy_when_full=0 vc_prioritize_empty=0 vc_shuffle_requests=0 hold_switch_for_packet=0 "
    "routing_delay=1 vc_alloc_delay=1 sw_alloc_delay=1 st_prepare_delay=0 st_final_delay=1 "
    "vc_allocator=islip sw_allocator=islip classes=1 priority=none perm_seed=0 "
    "injection_rate_uses_flits=0 burst_alpha=0.5 burst_beta=0.5 burst_r1=-1 "
    "read_request_begin_vc=0 read_request_end_vc=5 write_request_begin_vc=2 "
    "write_request_end_vc=7 read_reply_begin_vc=8 read_reply_end_vc=13 write_reply_begin_vc=10 "
    "write_reply_end_vc=15 sim_type=latency warmup_periods=3 sample_period=1000 max_samples=10 "
    "include_queuing=1 seed=0";

// These take a list, with a value for each class of traffic.
constexpr std::string_view kPerClassKeys =
    "traffic=uniform injection_rate=0.1 injection_process=bernoulli packet_size=1 "
    "packet_size_rate=1 use_read_write=0 write_fraction=0.5 read_request_size=1 read_reply_size=1 "
    "write_request_size=1 write_reply_size=1";

struct IdleKeys {
  std::string_view keys;
  const char* reason;
};

// None of these changes a cycle of any BookSim run that we take.
constexpr std::array<IdleKeys, 10> kIdleKeys{{
    {"channel_file in_ports out_ports output_delay", "BookSim never reads it"},
    {"arb_type alloc_iters",
     "BookSim's router never reads it; an allocator takes this as its argument, as in islip(2)"},
    {"vct", "it belongs to the event router"},
    {"private_bufs private_buf_size private_buf_start_vc private_buf_end_vc max_held_slots "
     "feedback_aging_scale feedback_offset",
     "it belongs to shared buffers"},
    {"class_priority vc_priority_donation", "all packets have one priority"},
    {"read_request_subnet read_reply_subnet write_request_subnet write_reply_subnet",
     "there is one subnet"},
    {"batch_size batch_count max_outstanding_requests sent_packets_out",
     "it belongs to batch mode"},
    {"latency_thres warmup_thres acc_warmup_thres stopping_thres acc_stopping_thres sim_count",
     "it only steers how long BookSim measures"},
    {"sim_power channel_width channel_sweep tech_file power_output_file",
     "it belongs to BookSim's power model, which is not run here"},
    {"deadlock_warn_timeout measure_stats pair_stats print_activity print_csv_results viewer_trace "
     "watch_file watch_flits watch_packets watch_transactions watch_out stats_out "
     "injected_flits_out received_flits_out stored_flits_out sent_flits_out "
     "outstanding_credits_out ejected_flits_out active_packets_out used_credits_out "
     "free_credits_out max_credits_out",
     "it only shapes what BookSim prints"},
}};

std::optional<double> as_booksim_number(const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') return std::nullopt;
  return number;
}

std::int64_t parse_signed(std::string_view text, std::string_view key, std::int64_t min,
                          std::int64_t max) {
  if (min < 0 && text.starts_with('-')) {
    return -static_cast<std::int64_t>(parse_integer(text.substr(1), key, 0, -min));
  }
  return static_cast<std::int64_t>(parse_integer(text, key, std::max<std::int64_t>(min, 0), max));
}

// "a, b and c".
std::string in_words(std::vector<std::string> items) {
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : joined(items, ", ") + " and " + last;
}

}  // namespace

BookSimKeys::BookSimKeys(LineReader lines, Invocation& invocation, std::set<std::string> options)
    : file_name_(lines.name()), invocation_(invocation), overrides_(std::move(options)) {
  for (const Setting& setting : invocation.overrides()) overrides_.insert(setting.key);
  const auto declare = [this](std::string_view word) -> Entry& {
    const std::size_t equals = std::min(word.find('='), word.size());
    const std::string key(word.substr(0, equals));
    const std::string value(word.substr(std::min(equals + 1, word.size())));
    return entries_[key] = {key, value, value};
  };
  for (const std::string_view word : split(kPlainKeys, " ")) declare(word);
  for (const std::string_view word : split(kPerClassKeys, " ")) declare(word).is_per_class = true;
  for (const IdleKeys& group : kIdleKeys) {
    for (const std::string_view word : split(group.keys, " ")) declare(word).reason = group.reason;
  }

  for_each_statement(lines, [this](const BookSimStatement& statement) { assign(statement); });
  for (auto& [key, entry] : entries_) {
    if (entry.is_per_class) entry.by_class = booksim_items(entry.value);
  }
}

void BookSimKeys::select_class(std::size_t index, std::size_t count) {
  class_count_ = count;
  for (auto& [key, entry] : entries_) {
    if (entry.by_class.empty()) continue;
    entry.value = entry.by_class[std::min(index, entry.by_class.size() - 1)];
  }
}

void BookSimKeys::assign(const BookSimStatement& statement) {
  const auto fault = [&](const std::string& cause) {
    keep_cause(statement.line, fmt::format("{}:{}: {}", file_name_, statement.line, cause));
  };
  const std::string key = lower_case(statement.key());
  if (key.empty()) {
    return fault("expected `key = value;` or a // comment, and found " + excerpt(statement.text));
  }
  const auto found = entries_.find(key);
  if (found == entries_.end()) {
    Names known;
    if (cause_count_ < kMaxListedCauses) {
      for (const auto& [name, unused] : entries_) known.push_back(name);
    }
    return fault("BookSim has no key " + excerpt(statement.key()) + suggestion(key, known));
  }
  Entry& entry = found->second;
  const std::string value(statement.value());
  // BookSim keeps a key's words apart from its numbers, and looks at the words first.
  const bool holds_words = (entry.is_per_class && entry.value.starts_with('{')) ||
                           (key.ends_with("seed") && entry.value == "time");
  if (holds_words && as_booksim_number(value)) {
    return notice(fmt::format("As in BookSim, a later number does not replace {} = {}.",
                              entry.spelling, excerpt(entry.value)));
  }
  entry.spelling = statement.key();
  entry.value = value;
  entry.line = statement.line;
}

const std::string& BookSimKeys::text(const std::string& key) {
  mark(key, Use::kHonoured);
  const Entry& entry = entries_.at(key);
  if (entry.by_class.size() > class_count_) {
    notice(fmt::format("{} has a value for each class of traffic, and as in BookSim, {}.{}",
                       entry.spelling,
                       class_count_ == 1 ? "the one class takes the first"
                                         : "those past the last class are unused",
                       key == "packet_size" ? " A mix is written {{1,8}}." : ""));
  }
  return entry.value;
}

bool BookSimKeys::judged(const std::string& key, const std::function<void()>& judge) {
  try {
    judge();
    return true;
  } catch (const InputError& cause) {
    fault_at(key, cause.what());
    return false;
  }
}

std::int64_t BookSimKeys::integer(const std::string& key, std::int64_t min, std::int64_t max) {
  const Entry& entry = entries_.at(key);
  std::int64_t number = std::clamp<std::int64_t>(std::stoll(entry.fallback), min, max);
  judged(key, [&] { number = parse_signed(text(key), entry.spelling, min, max); });
  return number;
}

std::int64_t BookSimKeys::lenient_integer(const std::string& key, std::int64_t min) {
  try {
    return parse_signed(text(key), key, min, kMaxBookSimInteger);
  } catch (const InputError&) {
    const std::string& fallback = entries_.at(key).fallback;
    not_modelled(key, "BookSim could not use that value, and this run takes " + fallback);
    return std::stoll(fallback);
  }
}

double BookSimKeys::real(const std::string& key, double min, double max) {
  const Entry& entry = entries_.at(key);
  double number = as_booksim_number(entry.fallback).value_or(min);
  judged(key, [&] { number = parse_real(text(key), entry.spelling, min, max); });
  return number;
}

bool BookSimKeys::flag(const std::string& key) { return integer(key, 0, kMaxBookSimInteger) != 0; }

std::string BookSimKeys::choice(const std::string& key, const Names& choices) {
  std::string chosen;
  judged(key,
         [&] { chosen = choices[parse_choice(text(key), entries_.at(key).spelling, choices)]; });
  return chosen;
}

BookSimCall BookSimKeys::call(const std::string& key) {
  BookSimCall call(text(key));
  if (call.drops_arguments) {
    notice(fmt::format(
        "As in BookSim, only the first argument of {} is read. Several go in braces: {}.",
        excerpt(text(key)), key == "traffic" ? "hotspot({{1,2}})" : "on_off({0.1,0.2})"));
  }
  return call;
}

std::uint64_t BookSimKeys::seed(const std::string& key) {
  if (lower_case(text(key)) != "time") {
    constexpr std::int64_t kMax = std::numeric_limits<std::uint32_t>::max();
    return static_cast<std::uint32_t>(integer(key, -kMaxBookSimInteger, kMax));
  }
  if (overrides_.contains("seed")) return config().seed;
  if (timed_keys_.empty()) {
    // Not the clock, which would give the runs of one second one seed. As an input that cannot be
    // read twice, it also keeps a sweep from taking up a stored result.
    constexpr const char* kEntropy = "/dev/urandom";
    program_context().on_input(kEntropy);
    set("seed", std::to_string(std::random_device(kEntropy)() % kMaxBookSimInteger));
    if (key != "seed") entries_.at("seed").use = Use::kOverridden;
  }
  timed_keys_.push_back(key + " = time");
  return config().seed;
}

bool BookSimKeys::has_default(const std::string& key) const {
  const Entry& entry = entries_.at(key);
  const std::optional<double> number = as_booksim_number(entry.value);
  return number ? number == as_booksim_number(entry.fallback)
                : lower_case(entry.value) == entry.fallback;
}

bool BookSimKeys::overridden(const std::string& name, const Names& keys) {
  if (!overrides_.contains(name)) return false;
  for (const std::string& key : keys) mark(key, Use::kOverridden);
  return true;
}

void BookSimKeys::set(const std::string& setting, const Names& keys,
                      const std::function<std::string()>& value) {
  if (overridden(setting, keys)) return;
  const std::string typed = value();
  try {
    Settings trial;
    apply({setting, typed}, trial);
  } catch (const InputError& cause) {
    const auto last_written = [&](const std::string& key) { return entries_.at(key).line; };
    return fault_at(std::ranges::max(keys, {}, last_written),
                    fmt::format("from {}, {}", in_words(keys), cause.what()));
  }
  set(setting, typed);
}

void BookSimKeys::set_number(const std::string& setting, const Names& keys,
                             const std::function<std::int64_t()>& value) {
  set(setting, keys, [&] { return std::to_string(value()); });
}

void BookSimKeys::set(const std::string& setting, const std::string& value) {
  invocation_.set_defaults({{setting, value}});
}

void BookSimKeys::mark(const std::string& key, Use use) {
  Entry& entry = entries_.at(key);
  entry.use = std::max(entry.use, use);
}

void BookSimKeys::no_effect(const Names& keys, const std::string& reason) {
  for (const std::string& key : keys) {
    entries_.at(key).use = Use::kNoEffect;
    entries_.at(key).reason = reason;
  }
}

void BookSimKeys::not_modelled(const std::string& key, const std::string& instead) {
  mark(key, Use::kNotModelled);
  entries_.at(key).reason = instead;
}

void BookSimKeys::only_default(const Names& keys, const std::string& instead) {
  for (const std::string& key : keys) {
    mark(key, Use::kHonoured);
    if (!has_default(key)) not_modelled(key, instead);
  }
}

void BookSimKeys::approximated(const std::string& key, const std::string& instead) {
  mark(key, Use::kApproximated);
  entries_.at(key).reason = instead;
}

void BookSimKeys::refuse(const std::string& key, const std::string& reason) {
  const Entry& entry = entries_.at(key);
  fault_at(key, fmt::format("{} is {}, which is not supported: {}", entry.spelling,
                            excerpt(entry.value), reason));
}

void BookSimKeys::notice(std::string sentence) {
  if (std::ranges::count(notices_, sentence) == 0 && notices_.size() < entries_.size()) {
    notices_.push_back(std::move(sentence));
  }
}

void BookSimKeys::fault_at(const std::string& key, std::string_view cause) {
  const std::uint64_t line = entries_.at(key).line;
  add_cause(key, line != 0 ? fmt::format("{}:{}: {}", file_name_, line, cause)
                           : fmt::format("{}: {} (the file leaves {} at BookSim's default)",
                                         file_name_, cause, key));
}

void BookSimKeys::add_cause(const std::string& key, std::string cause) {
  Entry& entry = entries_.at(key);
  if (std::exchange(entry.is_refused, true)) return;
  const bool is_network = key == "topology" || key == "k" || key == "n" || key == "network_file";
  keep_cause(is_network ? 0 : entry.rank(), std::move(cause));
}

void BookSimKeys::keep_cause(std::uint64_t rank, std::string cause) {
  ++cause_count_;
  causes_.emplace(rank, std::move(cause));
  if (causes_.size() > kMaxListedCauses) causes_.erase(std::prev(causes_.end()));
}

void BookSimKeys::throw_causes() const {
  Names causes;
  for (const auto& [rank, cause] : causes_) causes.push_back(cause);
  if (cause_count_ > causes.size()) {
    causes.push_back(fmt::format("and {} more", with_commas(cause_count_ - causes.size())));
  }
  throw InputError(joined(causes, "\n"));
}

// In the order of the file, and those that it leaves out last.
std::map<std::string, BookSimKeys::Names> BookSimKeys::keys_by_reason(Use use) const {
  std::map<std::string, Names> groups;
  for (const auto& [key, entry] : entries_) {
    if (entry.use == use && !entry.is_refused) groups[entry.reason].push_back(key);
  }
  for (auto& [reason, keys] : groups) {
    std::ranges::stable_sort(keys, {},
                             [&](const std::string& key) { return entries_.at(key).rank(); });
  }
  return groups;
}

std::string BookSimKeys::statements(const Names& keys) const {
  Names each;
  for (const std::string& key : keys) {
    each.push_back(entries_.at(key).spelling + " = " + excerpt(entries_.at(key).value));
  }
  return in_words(each);
}

void BookSimKeys::refuse_what_is_not_modelled() {
  for (const auto& [instead, keys] : keys_by_reason(Use::kNotModelled)) {
    fault_at(keys.front(), fmt::format("{}: not modelled, so the result would not be BookSim's. "
                                       "--nearest runs the file anyway: {}",
                                       statements(keys), instead));
  }
}

BookSimAccount BookSimKeys::account() {
  if (!overrides_.contains("--nearest")) refuse_what_is_not_modelled();
  if (!causes_.empty()) throw_causes();
  BookSimAccount account{.notices = notices_, .drew_seed = !timed_keys_.empty()};
  for (const auto& [key, entry] : entries_) {
    if (entry.line == 0) continue;
    if (entry.use == Use::kNoEffect) account.without_effect.push_back({key, entry.reason});
    if (entry.use == Use::kOverridden) account.overridden.push_back(key);
    if (entry.use == Use::kHonoured) account.honoured.push_back(key);
    if (entry.use > Use::kHonoured) account.not_modelled.push_back(key);
  }
  for (const Use use : {Use::kNotModelled, Use::kApproximated}) {
    for (const auto& [instead, keys] : keys_by_reason(use)) {
      account.notices.push_back(
          fmt::format("BookSim's result may differ, for {}: {}.", statements(keys), instead));
    }
  }
  if (account.drew_seed) {
    account.notices.push_back(
        fmt::format("For {0}, the seed {1} was drawn; --seed {1} repeats this run.",
                    in_words(timed_keys_), config().seed));
  }
  return account;
}

}  // namespace flitcube
