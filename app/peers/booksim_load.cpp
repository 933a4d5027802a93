#include "app/peers/booksim_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sw/base/text.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {
namespace {

std::vector<std::uint64_t> size_list(BookSimKeys& keys, const std::string& key, std::uint64_t min) {
  std::vector<std::uint64_t> numbers;
  const bool is_good = keys.judged(key, [&] {
    for (const std::string& item : booksim_items(keys.text(key))) {
      numbers.push_back(parse_integer(item, key, min, kMaxTrafficPacketFlits));
    }
    if (numbers.empty() || numbers.size() > kMaxPacketKinds) {
      throw InputError(fmt::format("{} must be a number, or a list of up to {} such as {{{{1,8}}}}",
                                   key, kMaxPacketKinds));
    }
  });
  return is_good ? numbers : std::vector<std::uint64_t>{1};
}

std::vector<PacketKind> plain_kinds(BookSimKeys& keys) {
  const std::vector<std::uint64_t> sizes = size_list(keys, "packet_size", 1);
  if (sizes.size() == 1) return {{static_cast<std::uint32_t>(sizes[0])}};
  std::vector<std::uint64_t> weights = size_list(keys, "packet_size_rate", 0);
  weights.resize(sizes.size(), weights.back());
  if (std::ranges::max(weights) == 0) {
    keys.refuse("packet_size_rate", "some packet_size must have a weight above 0");
    weights[0] = 1;
  }
  std::vector<PacketKind> kinds;
  for (std::size_t kind = 0; kind < sizes.size(); ++kind) {
    kinds.push_back({static_cast<std::uint32_t>(sizes[kind]), static_cast<double>(weights[kind])});
  }
  return kinds;
}

// Reads, then writes.
std::vector<PacketKind> answered_kinds(BookSimKeys& keys) {
  const auto size = [&](const char* key) {
    return static_cast<std::uint32_t>(keys.integer(key, 1, kMaxTrafficPacketFlits));
  };
  const double writes = keys.real("write_fraction", 0, 1);
  return {{size("read_request_size"), 1 - writes, size("read_reply_size")},
          {size("write_request_size"), writes, size("write_reply_size")}};
}

std::vector<PacketKind> file_kinds(BookSimKeys& keys) {
  return keys.flag("use_read_write") ? answered_kinds(keys) : plain_kinds(keys);
}

bool has_replies(const std::vector<PacketKind>& kinds) { return kinds.front().reply_flits > 0; }

// What BookSim divides a rate in flits by. With replies that is half of the four sizes, rounded
// down, whatever the share of writes.
double nominal_flits(const std::vector<PacketKind>& kinds) {
  if (!has_replies(kinds)) return mean_flits(kinds);
  std::uint32_t sum = 0;
  for (const PacketKind& kind : kinds) sum += kind.flits + kind.reply_flits;
  const std::uint32_t half = sum / 2;
  return half;
}

double file_rate(BookSimKeys& keys, const std::vector<PacketKind>& kinds) {
  const bool counts_flits = keys.flag("injection_rate_uses_flits");
  const double unit = counts_flits ? nominal_flits(kinds) : 1;
  const double most = counts_flits ? std::max(unit, mean_flits(kinds)) : 1;
  const double rate = keys.real("injection_rate", 0, most) * (mean_flits(kinds) / unit);
  if (rate > kMaxTrafficRate) {
    keys.refuse("injection_rate", fmt::format("it comes to {} flits a cycle, past the limit of {}",
                                              rate, kMaxTrafficRate));
  }
  return rate;
}

// Of the chances to turn on, to turn off and to send while on, a negative one follows from the
// rest. The arguments of `on_off` stand for those three keys.
Burst on_off_burst(BookSimKeys& keys, const BookSimCall& call, double packet_rate) {
  const auto chance = [&](std::size_t index, const char* key) {
    constexpr double kLowest = -1e9;
    if (index >= call.arguments.size()) return keys.real(key, kLowest, 1);
    return parse_real(call.arguments[index], "an argument of on_off", kLowest, 1);
  };
  double alpha = chance(0, "burst_alpha");
  double beta = chance(1, "burst_beta");
  const double peak = chance(2, "burst_r1");
  const int missing = (alpha < 0 ? 1 : 0) + (beta < 0 ? 1 : 0) + (peak < 0 ? 1 : 0);
  if (alpha < 0) alpha = beta * packet_rate / (peak - packet_rate);
  if (beta < 0) beta = alpha * (peak - packet_rate) / packet_rate;
  if (missing != 1 || !(alpha > 0 && alpha <= 1 && beta > 0 && beta <= 1)) {
    throw InputError(
        "injection_process = on_off needs exactly one of burst_alpha, burst_beta and burst_r1 to "
        "be negative, and the other two to allow the injection_rate");
  }
  return {1 / beta, 1 / alpha};
}

void translate_burst(BookSimKeys& keys, TrafficSpec& spec) {
  if (keys.overridden("--burst", {"injection_process", "burst_alpha", "burst_beta", "burst_r1"})) {
    return;
  }
  const BookSimCall call = keys.call("injection_process");
  const double flits = mean_flits(spec.kinds);
  keys.judged("injection_process", [&] {
    if (parse_choice(call.name, "injection_process", {"bernoulli", "on_off"}) == 0) return;
    const Burst burst = spec.burst.emplace(on_off_burst(keys, call, spec.rate / flits));
    const double most = flits * burst.on_cycles / (burst.on_cycles + burst.off_cycles);
    if (spec.rate <= most * (1 + 1e-9) || keys.overridden("--rate", {})) return;
    spec.rate = most;
    keys.notice(
        fmt::format("As in BookSim, a node that is on makes at most one packet a cycle, so these "
                    "bursts offer only {:.3g} flits a cycle.",
                    most));
  });
}

// The smallest of our classes that holds the virtual channels of those reads and writes that occur.
VcClass class_of_ranges(BookSimKeys& keys, const TrafficSpec& spec, const std::string& role,
                        bool are_classes_free) {
  const std::int64_t vcs = keys.config().router.vcs;
  const bool is_reply = role == "reply";
  std::vector<std::pair<std::string, unsigned>> masks;
  unsigned wanted = 0;
  for (const bool is_write : {false, true}) {
    if (spec.kinds[is_write ? 1 : 0].weight == 0) continue;
    const std::string stem = (is_write ? "write_" : "read_") + role;
    std::int64_t first = keys.lenient_integer(stem + "_begin_vc", -vcs);
    std::int64_t last = keys.lenient_integer(stem + "_end_vc", -vcs);
    if (first < 0) first = is_reply ? vcs / 2 : 0;
    if (last < 0) last = (is_reply ? vcs : vcs / 2) - 1;
    // A range that BookSim could not use fits no class.
    const unsigned mask = first <= last && last < vcs ? (2U << last) - (1U << first) : ~0U;
    masks.emplace_back(stem, mask);
    wanted |= mask;
  }
  VcClass chosen = VcClass::kAny;
  for (const VcClass smaller : {VcClass::kUpper, VcClass::kLower, VcClass::kFirst}) {
    if (are_classes_free && (wanted & ~vcs_of_class(smaller, vcs)) == 0) chosen = smaller;
  }
  const unsigned given = vcs_of_class(chosen, vcs);
  for (const auto& [stem, mask] : masks) {
    if (mask == given) continue;
    const std::string instead =
        fmt::format("every {} here may take virtual channels {} to {}", role,
                    std::countr_zero(given), std::bit_width(given) - 1);
    keys.not_modelled(stem + "_begin_vc", instead);
    keys.not_modelled(stem + "_end_vc", instead);
  }
  return chosen;
}

}  // namespace

double file_load(BookSimKeys& keys) { return file_rate(keys, file_kinds(keys)); }

void translate_load(BookSimKeys& keys, std::optional<double> rate, TrafficSpec& spec) {
  const bool has_own_sizes =
      keys.overridden("--packet-flits", {"packet_size", "packet_size_rate", "use_read_write",
                                         "write_fraction", "read_request_size", "read_reply_size",
                                         "write_request_size", "write_reply_size"});
  keys.overridden("--rate", {"injection_rate", "injection_rate_uses_flits"});
  // A rate in packets still needs the file's sizes.
  if (!has_own_sizes || (!rate && !keys.flag("injection_rate_uses_flits"))) {
    spec.kinds = file_kinds(keys);
    spec.rate = rate ? *rate : file_rate(keys, spec.kinds);
  } else {
    spec.rate = rate ? *rate : keys.real("injection_rate", 0, kMaxTrafficRate);
  }
  translate_burst(keys, spec);
}

void translate_vc_ranges(BookSimKeys& keys, const Topology& topology, TrafficSpec& spec) {
  if (!has_replies(spec.kinds) || keys.overridden("--packet-flits", {})) return;
  const bool are_classes_free =
      !spec.own_routing && spec.routing == kDefaultRouting && !topology.routes_take_classes();
  const VcClass requests = class_of_ranges(keys, spec, "request", are_classes_free);
  const VcClass replies = class_of_ranges(keys, spec, "reply", are_classes_free);
  // Even kAny would take the place of the classes in a network's own routes.
  if (requests == VcClass::kAny && replies == VcClass::kAny) return;
  keys.set("node.inject_vcs", "class");
  keys.set("node.eject_vcs", "class");
  spec.vc_class = requests;
  spec.reply_vc_class = replies;
}

}  // namespace flitcube
