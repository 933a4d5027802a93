#include "app/peers/booksim_router.h"

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// Past every limit of ours, which the setting that a value goes into then names.
constexpr std::int64_t kMaxRouterValue = 1'000'000;

void translate_buffers(BookSimKeys& keys) {
  keys.set_number("router.vcs", {"num_vcs"}, [&] { return keys.integer("num_vcs", 1, kMaxVcs); });
  keys.set_number("router.buffer_flits", {"vc_buf_size", "buf_size"}, [&] {
    const std::int64_t all = keys.integer("buf_size", -kMaxRouterValue, kMaxRouterValue);
    return all > 0 ? all / keys.config().router.vcs
                   : keys.integer("vc_buf_size", 1, kMaxBufferFlits);
  });
  keys.set("router.vc_release", {"wait_for_tail_credit"}, [&] {
    return keys.lenient_integer("wait_for_tail_credit", 0) != 0 ? "credit" : "tail";
  });
  keys.refuse_unless_default({"buffer_policy"}, "each virtual channel here has its own buffer");
}

// The switch's allocator gives out the virtual channels too.
bool is_piggyback(BookSimKeys& keys) {
  return lower_case(keys.text("vc_allocator")) == "piggyback" && keys.flag("speculative");
}

// Every flit passes the switch's allocation and the crossbar. Only a head is routed and given a
// virtual channel.
void translate_pipeline(BookSimKeys& keys) {
  const auto delay = [&](const char* key, std::int64_t min) {
    return keys.integer(key, min, kMaxRouterValue);
  };
  const auto stage = [&](const char* key, std::int64_t cycles) {
    if (cycles > 1) {
      keys.not_modelled(key,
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

// A flit takes two cycles from a terminal to its router and one back. A terminal's credits have
// no `credit_delay` on their way in, and have it on their way out.
void translate_wires(BookSimKeys& keys) {
  keys.set_number("link.credit_delay", {"credit_delay"},
                  [&] { return keys.integer("credit_delay", 0, kMaxWireCycles); });
  keys.set("router.ports", "one");
  keys.set("node.loopback", "router");
  keys.set("node.inject_vcs", "any");
  keys.set("node.inject_cycles", "2");
  keys.set("node.eject_cycles", "1");
  keys.set("node.inject_credit_cycles", "1");
  keys.set("node.eject_credit_cycles",
           std::to_string(std::min(2 + keys.config().link.credit_delay, kMaxWireCycles)));
}

void notice_unless_one_round_of_islip(BookSimKeys& keys, const std::string& key) {
  const std::string allocator = lower_case(keys.text(key));
  if (allocator == "islip" || allocator == "islip(1)") return;
  keys.not_modelled(key, "allocation here is one round of iSLIP");
}

void translate_allocators(BookSimKeys& keys) {
  keys.set("router.vc_allocator", {"speculative", "vc_allocator"}, [&] {
    if (is_piggyback(keys)) return "combined";
    notice_unless_one_round_of_islip(keys, "vc_allocator");
    return keys.flag("speculative") ? "speculative" : "separate";
  });
  notice_unless_one_round_of_islip(keys, "sw_allocator");
  keys.set("router.arbiter", {}, [&] {
    return lower_case(keys.text("sw_allocator")).ends_with("(matrix)") ? "least-recent"
                                                                       : "round-robin";
  });
  keys.set("router.crossbar", {"input_speedup"}, [&] {
    const std::int64_t speedup = keys.lenient_integer("input_speedup", 1);
    if (speedup == 1) return "per-input";
    if (speedup >= keys.config().router.vcs) return "per-vc";
    keys.not_modelled("input_speedup",
                      "an input's virtual channels here share one crossbar input, or with "
                      "router.crossbar=per-vc have one each");
    return "per-input";
  });
}

void judge_what_we_lack(BookSimKeys& keys) {
  keys.refuse_unless_default({"router", "internal_speedup", "output_speedup", "noq"},
                             "routers here are input-queued, and an output takes one flit a cycle");
  keys.notice_unless_default({"vc_busy_when_full", "vc_prioritize_empty", "vc_shuffle_requests",
                              "hold_switch_for_packet", "output_buffer_size"},
                             "the routers here work as at BookSim's default");
  if (keys.config().router.vc_allocator != VcAllocator::kSeparate) {
    keys.notice_unless_default(
        {"spec_check_elig", "spec_check_cred", "spec_mask_by_reqs", "spec_sw_allocator"},
        "the routers here work as at BookSim's default");
  }
}

}  // namespace

void translate_router(BookSimKeys& keys) {
  translate_buffers(keys);
  translate_pipeline(keys);
  translate_wires(keys);
  translate_allocators(keys);
  judge_what_we_lack(keys);
}

}  // namespace flitcube
