#include "app/peers/booksim_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// With BookSim's defaults.
constexpr std::string_view kTranslatedKeys =
    "topology=torus k=8 n=2 network_file= use_noc_latency=1 routing_function=none num_vcs=16 "
    "vc_buf_size=8 channel_width=128 arb_type=round_robin routing_delay=1 vc_alloc_delay=1 "
    "sw_alloc_delay=1 st_prepare_delay=0 st_final_delay=1 speculative=0 credit_delay=0 "
    "traffic=uniform perm_seed=0 injection_rate=0.1 injection_rate_uses_flits=0 packet_size=1 "
    "packet_size_rate=1 injection_process=bernoulli burst_alpha=0.5 burst_beta=0.5 burst_r1=-1 "
    "use_read_write=0 write_fraction=0.5 read_request_size=1 read_reply_size=1 "
    "write_request_size=1 write_reply_size=1 sim_type=latency warmup_periods=3 sample_period=1000 "
    "max_samples=10 seed=0";

struct KeyGroup {
  std::string_view keys;
  const char* reason;
};

// Any value but the one given is refused.
constexpr std::array<KeyGroup, 9> kFixedKeys{{
    {"c=1 xr=1 yr=1", "a router here serves one node"},
    {"subnets=1 classes=1", "there is one network and one class of traffic here"},
    {"router=iq internal_speedup=1 output_speedup=1 output_delay=0 noq=0",
     "routers here are input-queued, and an output takes one flit a cycle"},
    {"buf_size=-1 buffer_policy=private", "each virtual channel here has a buffer of its own"},
    {"priority=none", "packets here have no priority"},
    {"link_failures=0", "name failed links with --fail-link"},
    {"channel_file=", "all links here take link.cycles"},
    {"include_queuing=1 measure_stats=1 max_outstanding_requests=0",
     "sources here are open-loop, and latency includes their queues"},
    {"sim_power=0 channel_sweep=0", "there is no power model here"},
}};

constexpr std::array<KeyGroup, 9> kIdleKeys{{
    {"vc_allocator sw_allocator spec_sw_allocator alloc_iters input_speedup spec_check_elig "
     "spec_check_cred spec_mask_by_reqs hold_switch_for_packet vc_shuffle_requests "
     "vc_priority_donation output_buffer_size",
     "each buffer has its own crossbar input, and each output one arbiter"},
    {"wait_for_tail_credit vc_busy_when_full vc_prioritize_empty",
     "a virtual channel is free once the tail has left, and empty ones are taken first"},
    {"read_request_begin_vc read_request_end_vc write_request_begin_vc write_request_end_vc "
     "read_reply_begin_vc read_reply_end_vc write_reply_begin_vc write_reply_end_vc "
     "read_request_subnet read_reply_subnet write_request_subnet write_reply_subnet",
     "targets always accept flits, so requests and replies share all channels"},
    {"latency_thres warmup_thres acc_warmup_thres stopping_thres acc_stopping_thres sim_count",
     "one run has a fixed length, and reports its confidence interval and saturation"},
    {"deadlock_warn_timeout", "deadlock is detected exactly, with no timeout"},
    {"x y in_ports out_ports fail_seed vct private_bufs private_buf_size private_buf_start_vc "
     "private_buf_end_vc max_held_slots feedback_aging_scale feedback_offset class_priority "
     "batch_size batch_count",
     "belongs to a topology, router or mode that is not in use"},
    {"pair_stats print_activity print_csv_results viewer_trace watch_file watch_flits "
     "watch_packets watch_transactions watch_out stats_out sent_packets_out",
     "shapes BookSim's output; see --json, --html and --perfetto"},
    {"injected_flits_out received_flits_out stored_flits_out sent_flits_out "
     "outstanding_credits_out ejected_flits_out active_packets_out used_credits_out "
     "free_credits_out max_credits_out",
     "shapes BookSim's output; see --channels-csv"},
    {"power_output_file tech_file", "there is no power model here"},
}};

std::pair<std::string, std::string> key_and_value(std::string_view statement) {
  const std::size_t equals = statement.find('=');
  return {
      lower_case(trimmed(statement.substr(0, equals))),
      std::string(equals == std::string_view::npos ? "" : trimmed(statement.substr(equals + 1)))};
}

// `1.0` and `1` are one value.
std::string plain_value(const std::string& value) {
  const std::size_t point = value.find('.');
  const bool whole =
      point != std::string::npos && value.find_first_not_of('0', point + 1) == std::string::npos;
  return lower_case(whole ? value.substr(0, point) : value);
}

}  // namespace

BookSimKeys::BookSimKeys(LineReader lines) : file_name_(lines.name()) {
  const auto declare = [this](std::string_view keys, const char* idle_reason) {
    for (const std::string_view word : split(keys, " ")) {
      const auto [key, value] = key_and_value(word);
      entries_[key].value = value;
      if (idle_reason != nullptr) entries_[key].idle_reason = idle_reason;
    }
  };
  declare(kTranslatedKeys, nullptr);
  for (const KeyGroup& group : kFixedKeys) declare(group.keys, nullptr);
  for (const KeyGroup& group : kIdleKeys) declare(group.keys, group.reason);

  while (const std::optional<std::string_view> line = lines.next()) {
    for (const std::string_view statement : split(line->substr(0, line->find("//")), ";")) {
      lines.at_line([&] { assign(statement, lines.line()); });
    }
  }
  refuse_what_we_lack();
}

void BookSimKeys::assign(std::string_view statement, std::uint64_t line) {
  auto [key, value] = key_and_value(statement);
  if (key.empty() || value.empty() || value.find('=') != std::string::npos) {
    throw InputError(
        fmt::format("expected `key = value;` or a // comment, and found {}", excerpt(statement)));
  }
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) {
    std::vector<std::string> known;
    for (const auto& [name, unused] : entries_) known.push_back(name);
    throw InputError(fmt::format("BookSim has no key {}{}", excerpt(key), suggestion(key, known)));
  }
  entry->second.value = std::move(value);
  entry->second.line = line;
}

void BookSimKeys::refuse_what_we_lack() {
  for (const KeyGroup& group : kFixedKeys) {
    for (const std::string_view word : split(group.keys, " ")) {
      const auto [key, only] = key_and_value(word);
      if (plain_value(text(key)) == only) continue;
      throw error(key, fmt::format("{} is {}, which is not supported: {}", key, excerpt(text(key)),
                                   group.reason));
    }
  }
}

const std::string& BookSimKeys::text(const std::string& key) {
  Entry& entry = entries_.at(key);
  entry.honoured = true;
  return entry.value;
}

std::uint64_t BookSimKeys::integer(const std::string& key, std::uint64_t min, std::uint64_t max) {
  return parse(key, [&](std::string_view value) { return parse_integer(value, key, min, max); });
}

double BookSimKeys::real(const std::string& key, double min, double max) {
  return parse(key, [&](std::string_view value) { return parse_real(value, key, min, max); });
}

std::size_t BookSimKeys::choice(const std::string& key, const std::vector<std::string>& choices) {
  return parse(key, [&](std::string_view value) { return parse_choice(value, key, choices); });
}

InputError BookSimKeys::error(const std::string& key, std::string_view cause) const {
  const std::uint64_t line = entries_.at(key).line;
  if (line != 0) return InputError(fmt::format("{}:{}: {}", file_name_, line, cause));
  return InputError(
      fmt::format("{}: {} (the file leaves {} at BookSim's default)", file_name_, cause, key));
}

std::vector<std::string> BookSimKeys::honoured() const {
  std::vector<std::string> keys;
  for (const auto& [key, entry] : entries_) {
    if (entry.line != 0 && entry.honoured) keys.push_back(key);
  }
  return keys;
}

std::vector<IdleKey> BookSimKeys::without_effect() const {
  std::vector<IdleKey> keys;
  for (const auto& [key, entry] : entries_) {
    if (entry.line != 0 && !entry.honoured) keys.push_back({key, entry.idle_reason});
  }
  return keys;
}

}  // namespace flitcube
