#include "app/peers/booksim_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "models/config/config.h"
#include "sw/base/inputs.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

void set_key(BookSimStudy& study, const char* key, std::uint64_t value) {
  study.settings.emplace_back(key, std::to_string(value));
}

// Returns k, or 0 for a network from a file.
unsigned translate_network(BookSimKeys& keys, BookSimStudy& study) {
  enum Network : std::uint8_t { kMesh, kTorus, kAnynet };
  const std::size_t network = keys.choice("topology", {"mesh", "torus", "anynet"});
  if (network == kAnynet) {
    keys.choice("routing_function", {"min"});
    const std::filesystem::path file = keys.text("network_file");
    if (file.empty()) throw keys.error("topology", "topology = anynet needs a network_file");
    // BookSim looks in the working directory; examples are usually run from their own.
    const auto beside = std::filesystem::path(keys.file_name()).parent_path() / file;
    note_input(file);
    std::error_code unreadable;
    study.topology = "file:" + (std::filesystem::exists(file, unreadable) ? file : beside).string();
    return 0;
  }
  const auto side = static_cast<unsigned>(keys.integer("k", 2, kMaxNodes));
  const auto dimensions = static_cast<unsigned>(keys.integer("n", 1, kMaxDimensions));
  if (network == kTorus) {
    keys.choice("routing_function", {"dor", "dim_order"});
    if (side == 2) throw keys.error("k", "a torus needs k >= 3; a hypercube is a mesh with k = 2");
    study.uses_vc_classes = true;
    set_key(study, "link.cycles", keys.flag("use_noc_latency") ? 2 : 1);
  } else if (keys.choice("routing_function", {"dor", "dim_order", "valiant"}) == 2) {
    study.spec.routing = "valiant";
  }
  if (side == 2) {
    study.topology = fmt::format("cube:{}", dimensions);
  } else {
    const auto kind = network == kMesh ? Grid::Kind::kMesh : Grid::Kind::kTorusWithClasses;
    study.grid = keys.parse("k", [&](std::string_view) { return Grid(side, dimensions, kind); });
  }
  return side;
}

void translate_router(BookSimKeys& keys, BookSimStudy& study) {
  const bool needs_classes =
      study.uses_vc_classes || routing_policy(study.spec.routing).needs_vc_classes;
  study.settings.emplace_back("router.ports", "one");
  set_key(study, "router.vcs", keys.integer("num_vcs", needs_classes ? 2 : 1, kMaxVcs));
  set_key(study, "router.buffer_flits", keys.integer("vc_buf_size", 1, kMaxBufferFlits));
  set_key(
      study, "router.flit_bytes",
      divide_rounding_up<std::uint64_t>(keys.integer("channel_width", 1, 8 * kMaxFlitBytes), 8));
  const bool matrix = keys.choice("arb_type", {"round_robin", "matrix"}) == 1;
  study.settings.emplace_back("router.arbiter", matrix ? "least-recent" : "round-robin");
}

void translate_delays(BookSimKeys& keys, BookSimStudy& study) {
  const auto delay = [&](const char* key, unsigned min) {
    return keys.integer(key, min, kMaxStages);
  };
  const std::uint64_t vc_alloc = delay("vc_alloc_delay", 1);
  const std::uint64_t sw_alloc = delay("sw_alloc_delay", 1);
  const std::uint64_t crossing = delay("st_prepare_delay", 0) + delay("st_final_delay", 0);
  const std::uint64_t stages =
      delay("routing_delay", 0) + crossing +
      (keys.flag("speculative") ? std::max(vc_alloc, sw_alloc) : vc_alloc + sw_alloc);
  if (stages > kMaxStages) {
    throw InputError(fmt::format(
        "{}: routing_delay, vc_alloc_delay, sw_alloc_delay, st_prepare_delay and st_final_delay "
        "make a router of {} cycles; the limit here is {}",
        keys.file_name(), stages, kMaxStages));
  }
  set_key(study, "router.stages", stages);
  // BookSim spends three cycles outside its routers and links.
  set_key(study, "node.inject_cycles", 2);
  set_key(study, "node.eject_cycles", 1);
  // Its credit loop spans switch allocation and traversal only; ours spans every stage.
  const std::uint64_t loop = sw_alloc + crossing + keys.integer("credit_delay", 0, kMaxWireCycles);
  set_key(study, "link.credit_delay", loop - std::min(loop, stages));
}

// BookSim writes one value for each class, and a list for a class in inner braces.
std::vector<std::uint64_t> integer_list(BookSimKeys& keys, const std::string& key,
                                        std::uint64_t min) {
  return keys.parse(key, [&](std::string_view value) {
    const std::vector<std::string_view> items = split(value, "{},");
    if (items.empty() || items.size() > kMaxPacketKinds ||
        (items.size() > 1 && !value.starts_with("{{"))) {
      throw InputError(fmt::format("{} must be a number, or a list of up to {} such as {{{{1,8}}}}",
                                   key, kMaxPacketKinds));
    }
    std::vector<std::uint64_t> numbers;
    numbers.reserve(items.size());
    for (const std::string_view item : items) {
      numbers.push_back(parse_integer(item, key, min, kMaxTrafficPacketFlits));
    }
    return numbers;
  });
}

std::vector<PacketKind> translate_sizes(BookSimKeys& keys) {
  const auto size = [&](const char* key) {
    return static_cast<std::uint32_t>(keys.integer(key, 1, kMaxTrafficPacketFlits));
  };
  if (keys.flag("use_read_write")) {
    const double writes = keys.real("write_fraction", 0, 1);
    return {{size("read_request_size"), 1 - writes, size("read_reply_size")},
            {size("write_request_size"), writes, size("write_reply_size")}};
  }
  const std::vector<std::uint64_t> sizes = integer_list(keys, "packet_size", 1);
  std::vector<std::uint64_t> weights = integer_list(keys, "packet_size_rate", 0);
  if (weights.size() > sizes.size() || *std::max_element(weights.begin(), weights.end()) == 0) {
    throw keys.error("packet_size_rate",
                     "packet_size_rate must give a weight for each packet_size, not all 0");
  }
  weights.resize(sizes.size(), weights.back());
  std::vector<PacketKind> kinds;
  for (std::size_t kind = 0; kind < sizes.size(); ++kind) {
    kinds.push_back({static_cast<std::uint32_t>(sizes[kind]), static_cast<double>(weights[kind])});
  }
  return kinds;
}

// Of the chances to turn on, to turn off and to send while on, a negative one follows from the
// rest.
Burst translate_burst(BookSimKeys& keys, double packet_rate) {
  double alpha = keys.real("burst_alpha", -1e9, 1);
  double beta = keys.real("burst_beta", -1e9, 1);
  const double peak = keys.real("burst_r1", -1e9, 1);
  const int missing = (alpha < 0 ? 1 : 0) + (beta < 0 ? 1 : 0) + (peak < 0 ? 1 : 0);
  if (alpha < 0) alpha = beta * packet_rate / (peak - packet_rate);
  if (beta < 0) beta = alpha * (peak - packet_rate) / packet_rate;
  if (missing != 1 || !(alpha > 0 && alpha <= 1 && beta > 0 && beta <= 1)) {
    throw keys.error("injection_process",
                     "injection_process = on_off needs exactly one of burst_alpha, burst_beta and "
                     "burst_r1 to be negative, and the other two to allow the injection_rate");
  }
  return {1 / beta, 1 / alpha};
}

void translate_load(BookSimKeys& keys, TrafficSpec& spec) {
  spec.kinds = translate_sizes(keys);
  const double flits = mean_flits(spec.kinds);
  const bool counts_flits = keys.flag("injection_rate_uses_flits");
  spec.rate = keys.real("injection_rate", 0, counts_flits ? flits : 1) * (counts_flits ? 1 : flits);
  if (spec.rate > kMaxTrafficRate) {
    throw keys.error("injection_rate",
                     fmt::format("injection_rate comes to {} flits a cycle; the limit is {}",
                                 spec.rate, kMaxTrafficRate));
  }
  if (keys.choice("injection_process", {"bernoulli", "on_off"}) == 1) {
    spec.burst = translate_burst(keys, spec.rate / flits);
  }
}

void translate_window(BookSimKeys& keys, TrafficSpec& spec) {
  constexpr std::uint64_t kMaxPeriods = 1000;
  // BookSim's default; at 0 it would warm up until its figures settle.
  constexpr std::uint64_t kUsualWarmupPeriods = 3;
  keys.choice("sim_type", {"latency", "throughput"});
  const Cycle period = keys.integer("sample_period", 1, kMaxTrafficCycles / kMaxPeriods);
  const std::uint64_t given = keys.integer("warmup_periods", 0, kMaxPeriods - 1);
  const std::uint64_t warmup = given == 0 ? kUsualWarmupPeriods : given;
  const std::uint64_t samples = keys.integer("max_samples", 1, kMaxPeriods);
  spec.warmup = warmup * period;
  spec.cycles = (std::max(samples, warmup + 1) - warmup) * period;
}

// Adds `step` to every coordinate.
Pattern shift_pattern(NodeId nodes, unsigned side, unsigned step) {
  return fixed_pattern(nodes, [&](NodeId node) {
    NodeId target = 0;
    for (NodeId stride = 1; stride < nodes; stride *= side) {
      target += (node / stride + step) % side * stride;
    }
    return target;
  });
}

std::function<Pattern(const Topology&)> translate_pattern(BookSimKeys& keys, unsigned side) {
  const std::string text = lower_case(keys.text("traffic"));
  const std::vector<std::string_view> words = split(text, "(){},");
  const std::string name(words.empty() ? "" : words.front());
  const auto argument = [&] {
    return keys.parse("traffic", [&](std::string_view) {
      return parse_integer(words[1], "the argument of traffic", 0, ~std::uint32_t{0});
    });
  };
  if (words.size() == 1 && side != 0 && (name == "neighbor" || name == "tornado")) {
    const unsigned step = name == "neighbor" ? 1 : (side + 1) / 2 - 1;
    return
        [=](const Topology& topology) { return shift_pattern(topology.node_count(), side, step); };
  }
  std::string ours = name;
  std::uint64_t seed = 0;
  if (name == "hotspot" && words.size() == 2) {
    ours = fmt::format("hotspot:{}:1", argument());
  } else if (name == "randperm" && words.size() <= 2) {
    seed = words.size() == 2 ? argument() : keys.integer("perm_seed", 0, ~std::uint32_t{0});
  } else if (words.size() != 1 || !(name == "uniform" || name == "bitcomp" || name == "bitrev" ||
                                    name == "transpose" || name == "shuffle")) {
    throw keys.error(
        "traffic",
        fmt::format("traffic is {}; it must be one of uniform, bitcomp, bitrev, transpose, "
                    "shuffle, randperm, hotspot(NODE), and on a mesh or torus neighbor and tornado",
                    excerpt(text)));
  }
  return [=](const Topology& topology) { return make_pattern(ours, topology, seed); };
}

}  // namespace

BookSimStudy read_booksim(LineReader lines) {
  BookSimKeys keys(std::move(lines));
  BookSimStudy study;
  const unsigned side = translate_network(keys, study);
  translate_router(keys, study);
  translate_delays(keys, study);
  translate_load(keys, study.spec);
  translate_window(keys, study.spec);
  study.pattern = translate_pattern(keys, side);
  set_key(study, "seed", keys.integer("seed", 0, ~std::uint32_t{0}));
  study.honoured = keys.honoured();
  study.without_effect = keys.without_effect();
  return study;
}

}  // namespace flitcube
