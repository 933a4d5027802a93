#include "app/peers/booksim_parts.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// Past every limit of ours, which the setting that a value goes into then names.
constexpr std::int64_t kMaxRouterValue = 1'000'000;
constexpr const char* kOneVc = "there is one virtual channel";

void translate_buffers(BookSimKeys& keys) {
  keys.set_number("router.vcs", {"num_vcs"}, [&] {
    const std::int64_t vcs = keys.integer("num_vcs", 1, kMaxRouterValue);
    if (vcs > kMaxVcs) {
      keys.not_modelled("num_vcs", fmt::format("a channel here has {} virtual ones", kMaxVcs));
    }
    return std::min<std::int64_t>(vcs, kMaxVcs);
  });
  keys.set_number("router.buffer_flits", {"vc_buf_size", "buf_size"}, [&] {
    const std::int64_t all = keys.integer("buf_size", -kMaxRouterValue, kMaxRouterValue);
    return all > 0 ? all / keys.config().router.vcs
                   : keys.integer("vc_buf_size", 1, kMaxBufferFlits);
  });
  keys.set("router.vc_release", {"wait_for_tail_credit"}, [&] {
    return keys.lenient_integer("wait_for_tail_credit", 0) != 0 ? "credit" : "tail";
  });
  keys.only_default({"buffer_policy"}, "each virtual channel here has its own buffer");
}

// The switch's allocator gives out the virtual channels too.
bool is_piggyback(BookSimKeys& keys) {
  return lower_case(keys.text("vc_allocator")) == "piggyback" && keys.flag("speculative");
}

// Every flit passes the switch's allocation and the crossbar. Only a head is routed and given a
// virtual channel. A speculative head asks for both at once, so only the part of `vc_alloc_delay`
// that outlasts `sw_alloc_delay` counts.
void translate_pipeline(BookSimKeys& keys) {
  const auto delay = [&](const char* key, std::int64_t min) {
    return keys.integer(key, min, kMaxRouterValue);
  };
  const auto stage = [&](const char* key, std::int64_t cycles) {
    if (cycles > 1) {
      keys.approximated(key,
                        "a stage of several cycles takes in new work in every cycle here; "
                        "BookSim's works in batches, which is slower under load");
    }
    return cycles;
  };
  keys.set_number("router.stages", {"sw_alloc_delay", "st_prepare_delay", "st_final_delay"}, [&] {
    const std::int64_t prepare = delay("st_prepare_delay", 0);
    const std::int64_t crossbar = prepare + delay("st_final_delay", 0);
    return stage("sw_alloc_delay", delay("sw_alloc_delay", 1)) +
           stage(prepare > 0 ? "st_prepare_delay" : "st_final_delay", crossbar);
  });
  keys.set_number("router.head_cycles", {"routing_delay", "vc_alloc_delay"}, [&] {
    const std::int64_t routing = stage("routing_delay", delay("routing_delay", 0));
    if (is_piggyback(keys)) return routing;
    const std::int64_t overlap = keys.flag("speculative") ? delay("sw_alloc_delay", 1) : 0;
    const std::int64_t allocation = stage("vc_alloc_delay", delay("vc_alloc_delay", 1));
    return routing + std::max<std::int64_t>(allocation - overlap, 0);
  });
}

// BookSim's router has one injection and one ejection channel, and a packet to its own source
// passes through it. A flit takes two cycles from a terminal to its router and one back. A
// terminal's credits have no `credit_delay` on their way in, and have it on their way out.
void translate_wires(BookSimKeys& keys) {
  keys.set_number("link.credit_delay", {"credit_delay"},
                  [&] { return keys.integer("credit_delay", 0, kMaxWireCycles); });
  keys.set("router.ports", "one");
  keys.set("node.loopback", "router");
  keys.set("node.inject_vcs", "any");
  keys.set("node.inject_choice", "in-turn");
  keys.set("node.inject_cycles", "2");
  keys.set("node.eject_cycles", "1");
  keys.set("node.inject_credit_cycles", "1");
  keys.set("node.eject_credit_cycles",
           std::to_string(std::min(2 + keys.config().link.credit_delay, kMaxWireCycles)));
}

// `name(argument)`.
struct Allocator {
  std::string name;
  std::string argument;
};

Allocator allocator_of(BookSimKeys& keys, const std::string& key) {
  const std::string text = lower_case(keys.text(key));
  const std::size_t open = std::min(text.find('('), text.size());
  const std::string rest = text.substr(std::min(open + 1, text.size()));
  return {text.substr(0, open), rest.substr(0, rest.rfind(')'))};
}

// If each requester asks for one thing only, a second round of iSLIP finds nothing more.
const char* matching_of(BookSimKeys& keys, const std::string& key, bool asks_for_one) {
  const auto [name, argument] = allocator_of(keys, key);
  if (name == "separable_input_first" || name == "separable_output_first") {
    if (!argument.empty() && argument != "round_robin") {
      keys.not_modelled(key, "every arbiter of a router here is the one of router.arbiter");
    }
    return name == "separable_input_first" ? "input-first" : "output-first";
  }
  const bool has_rounds = !argument.empty() && argument[0] >= '1' && argument[0] <= '9';
  if (name != "islip" || !(argument.empty() || argument == "1" || (asks_for_one && has_rounds))) {
    keys.not_modelled(key, "allocation here is one round of iSLIP");
  }
  return "output-first";
}

void translate_vc_allocator(BookSimKeys& keys) {
  const bool has_one_vc = keys.config().router.vcs == 1;
  keys.set("router.vc_allocator", {"speculative", "vc_allocator"}, [&] {
    if (!is_piggyback(keys)) return keys.flag("speculative") ? "speculative" : "separate";
    if (!has_one_vc) {
      keys.not_modelled("vc_allocator",
                        "a head here takes an empty virtual channel or else the lowest, and "
                        "BookSim's takes them in turn");
    }
    return "combined";
  });
  if (keys.config().router.vc_allocator == VcAllocator::kCombined) return;
  keys.set("router.vc_matching", {"vc_allocator"},
           [&] { return matching_of(keys, "vc_allocator", has_one_vc); });
}

void translate_switch_allocator(BookSimKeys& keys) {
  const RouterConfig& router = keys.config().router;
  keys.set("router.crossbar", "per-input");
  if (router.crossbar == Crossbar::kPerVc) {
    keys.overridden("router.crossbar", {"input_speedup", "sw_allocator"});
    return;
  }
  keys.set_number("router.input_speedup", {"input_speedup"}, [&] {
    const auto ways = std::min<std::int64_t>(keys.lenient_integer("input_speedup", 1), router.vcs);
    if (router.vcs % ways != 0) {
      keys.approximated("input_speedup",
                        "virtual channels here take fair turns; BookSim favours some, unless "
                        "num_vcs is a multiple of the speed-up");
    }
    return ways;
  });
  keys.set("router.switch_matching", {"sw_allocator"}, [&] {
    const auto [name, argument] = allocator_of(keys, "sw_allocator");
    if (argument == "matrix") keys.set("router.arbiter", "least-recent");
    if (name == "separable_output_first" && router.vcs > 1 &&
        router.vc_allocator != VcAllocator::kSeparate) {
      keys.not_modelled("sw_allocator", "an output here does not prefer a flit that is sure to go");
    }
    return matching_of(keys, "sw_allocator", router.input_speedup >= router.vcs);
  });
}

// One cycle to allocate the switch, and one to cross it.
bool has_short_stages(const RouterConfig& router) { return router.stages == 2; }

// For a key of which we model the default. `why_idle` is null unless no value would change a cycle.
void judge_option(BookSimKeys& keys, const std::string& key, const char* instead,
                  const char* why_idle) {
  if (why_idle != nullptr) return keys.no_effect({key}, why_idle);
  keys.only_default({key}, instead);
}

void judge_vc_options(BookSimKeys& keys) {
  const RouterConfig& router = keys.config().router;
  const char* const if_one_vc = router.vcs == 1 ? kOneVc : nullptr;
  const char* const if_drained = router.vc_release == VcRelease::kCredit
                                     ? "only an empty virtual channel is given out"
                                     : nullptr;
  judge_option(keys, "vc_shuffle_requests", "heads here take turns in the order of their inputs",
               if_one_vc);
  judge_option(keys, "vc_busy_when_full", "a head here may claim a virtual channel that is full",
               if_drained);
  const char* if_no_choice = if_one_vc != nullptr ? if_one_vc : if_drained;
  if (!keys.overridden("router.vc_matching", {}) &&
      allocator_of(keys, "vc_allocator").name == "islip") {
    if_no_choice = "iSLIP heeds no priority";
  }
  judge_option(keys, "vc_prioritize_empty", "a head here takes the free virtual channels in turn",
               if_no_choice);
}

void judge_what_we_lack(BookSimKeys& keys) {
  const RouterConfig& router = keys.config().router;
  keys.only_default({"router", "internal_speedup", "output_speedup", "noq"},
                    "routers here are input-queued, and an output takes one flit a cycle");
  const bool has_room = keys.lenient_integer("output_buffer_size", -1) != 0;
  judge_option(keys, "output_buffer_size", "no flit here waits at an output",
               has_room && has_short_stages(router) ? "no flit waits at an output" : nullptr);
  judge_vc_options(keys);
  if (router.vc_allocator == VcAllocator::kSeparate) return;
  constexpr const char* kAsDefault = "heads here speculate as at BookSim's defaults";
  keys.only_default({"spec_check_elig", "spec_check_cred", "spec_sw_allocator"}, kAsDefault);
  if (!keys.has_default("spec_sw_allocator")) keys.only_default({"spec_mask_by_reqs"}, kAsDefault);
}

}  // namespace

void translate_router(BookSimKeys& keys) {
  translate_buffers(keys);
  translate_pipeline(keys);
  translate_wires(keys);
  translate_vc_allocator(keys);
  translate_switch_allocator(keys);
  judge_what_we_lack(keys);
}

void judge_switch_holding(BookSimKeys& keys, const std::vector<PacketKind>& kinds) {
  const RouterConfig& router = keys.config().router;
  const auto is_one_flit = [](const PacketKind& kind) {
    return std::max(kind.flits, kind.reply_flits) == 1;
  };
  if (!keys.overridden("--packet-flits", {}) && std::ranges::all_of(kinds, is_one_flit)) {
    return keys.no_effect({"hold_switch_for_packet"}, "every packet is one flit");
  }
  judge_option(keys, "hold_switch_for_packet", "each flit here asks for the switch anew",
               router.vcs == 1 && has_short_stages(router) ? kOneVc : nullptr);
}

}  // namespace flitcube
