#include "app/prove/proof_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/prove/twins.h"
#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"

namespace flitcube {
namespace {

// The design is read as for synthesis, without FORMAL, and what it asserts or assumes for itself is
// left out. A circuit has one clock, so a register on any but that or a gate's would be misread.
constexpr const char* kProofScript = R"(
read_verilog -sv -defer -Iuser_rtl {sources}
read_verilog -sv -defer -formal {defines} {properties}
chparam {parameters} flitcube_proof_top
hierarchy -check -top flitcube_proof_top
proc -norom; memory_collect; memory_map
{keep_gates}
flatten
cd flitcube_proof_top
chformal -remove c:*u_router.*
{connections}
opt_expr -keepdc; opt_clean; wreduce; async2sync; dffunmap
select -set clocks t:flitcube_clock_gate %co1:+[clk_o] w:clk_i %u
select -set clocked t:$dff t:flitcube_clock_gate %u
select -set other_clocks @clocked %ci1:+[CLK,clk_i] t:* %d @clocks %d t:$dff r:CLK_POLARITY<1 %i
select -assert-none @other_clocks
{model_gates}
select -write covers.txt t:$cover
techmap -map formal/cover_as_assert.v t:$cover
aigmap; techmap; setundef -undriven -anyseq; aigmap
cd
hierarchy -top flitcube_proof_top
write_aiger -zinit -vmap names.txt circuit.aig
select -write alarms.txt t:$assert
)";
constexpr const char* kKeepGates =
    "setattr -set keep_hierarchy 1 t:flitcube_clock_gate c:u_real_gate %d";
// Gates are for standard cells, whose flip-flops take no initial value.
constexpr const char* kModelGates = R"(
setattr -unset init w:u_built.*
setattr -unset keep_hierarchy t:flitcube_clock_gate
techmap -map formal/clocks_as_pulses.v
delete -input w:clk_i
connect -nounset -set clk_i 1'b1
opt_expr -keepdc
)";

// Each name once for each value of `placeholder`.
std::vector<std::string> expanded(const std::vector<std::string>& names,
                                  std::string_view placeholder,
                                  const std::vector<unsigned>& values) {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    const std::size_t at = name.find(placeholder);
    if (at == name.npos) return names;
    for (const unsigned value : values) {
      all.push_back(std::string(name).replace(at, placeholder.size(), std::to_string(value)));
    }
  }
  return all;
}

// Highest first, as in a concatenation.
std::vector<unsigned> below(unsigned count) {
  std::vector<unsigned> values(count);
  std::iota(values.rbegin(), values.rend(), 0U);
  return values;
}

// As lemma_inputs.txt explains them, the most significant first.
std::vector<std::pair<std::string_view, std::vector<unsigned>>> placeholders(
    const ProofSubject& subject) {
  const RouterConfig& router = subject.router;
  std::vector<unsigned> outranked = below(subject.channels() * router.all_vcs());
  std::erase_if(outranked, [&](unsigned buffer) {
    return buffer % router.all_vcs() / router.vcs == router.vnets - 1;
  });
  return {{"{c}", below(subject.channels())},
          {"{i}", below(router.ports == Ports::kAll ? subject.link_ports : subject.channels())},
          {"{b}", outranked},
          {"{v}", below(router.all_vcs())},
          {"{s}", below(router.buffer_flits)}};
}

// Yosys has no hierarchical references, so its script makes them.
std::string lemma_connections(const ProofSubject& subject) {
  const RouterConfig& router = subject.router;
  const std::map<std::string_view, bool> holds{
      {"Claims", router.vc_allocator != VcAllocator::kCombined},
      {"Reserves", router.heads_reserve_vcs()},
      {"Copies", router.multicast && router.ports != Ports::kNone},
      {"Ages", subject.max_wait != 0 && subject.starvation_limit() != 0}};
  const std::string table = shipped_folder("rtl/formal").at("lemma_inputs.txt");
  std::string commands;
  for (const std::string_view line : split(table, "\n")) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> cells = split(line, " ");
    if (cells.size() > 2 && !holds.at(cells[2])) continue;
    std::vector<std::string> names{std::string(cells.at(1))};
    for (const auto& [placeholder, values] : placeholders(subject)) {
      names = expanded(names, placeholder, values);
    }
    commands += fmt::format("connect -nounset -set u_lemmas.{} {}\n", cells[0], joined(names, ","));
  }
  return commands;
}

// The tagged router is the one that simulations run, so only the built one gets clock gates.
SourceFiles formal_sources(const RtlDesign& design) {
  constexpr const char* kBuilt = "flitcube_built_router.sv";
  RtlDesign tagged = design;
  if (design.gates_its_clock) tagged.own_parameters[kClockGating] = "0";
  const SourceFiles shipped = shipped_folder("rtl/formal");
  SourceFiles files = tagged.configured(shipped);
  files[kBuilt] = design.configured(shipped).at(kBuilt);
  return files;
}

std::vector<std::string> labels_in(const std::filesystem::path& list) {
  const std::string text = read_cached(list);
  std::vector<std::string> labels;
  for (const std::string_view cell : split(text, "\n")) {
    labels.emplace_back(cell.substr(cell.find_last_of("./") + 1));
  }
  return labels;
}

void read_names(const std::string& text, ProofModel& model) {
  const std::vector<AigerName> names = read_aiger_names(text);
  for (const auto& [kind, number, bit, name] : names) {
    if (kind == "input") model.ports[name].push_back(number);
    if (kind != "wire" || name.find('$') != name.npos) continue;
    auto& bits = model.signals[name];
    bits.resize(std::max(bits.size(), bit + 1));
    bits[bit] = number;
  }
  power_up_alike(model.circuit, names);
  model.namesakes = twin_registers(model.circuit, names);
}

ProofModel read_model(const std::filesystem::path& folder) {
  ProofModel model{.circuit = read_aiger(read_cached(folder / "circuit.aig"))};
  const std::vector<std::string> labels = labels_in(folder / "alarms.txt");
  const std::vector<std::string> covers = labels_in(folder / "covers.txt");
  if (labels.size() != model.circuit.alarms.size()) {
    throw InputError(fmt::format("{} is damaged; remove it", folder.string()));
  }
  for (std::size_t index = 0; index < labels.size(); ++index) {
    const bool is_cover = std::ranges::count(covers, labels[index]) != 0;
    (is_cover ? model.covers : model.assertions)[labels[index]] = model.circuit.alarms[index];
  }
  read_names(read_cached(folder / "names.txt"), model);
  return model;
}

ProofModel elaborate(const RtlDesign& design, const ProofSubject& subject, bool with_lemmas,
                     Deadline deadline) {
  const RtlParameters bounds{{"QUIET_CYCLES", std::to_string(subject.quiet_cycles)},
                             {"MAX_WAIT", std::to_string(subject.max_wait)},
                             {"GATED", design.gates_its_clock ? "1" : "0"}};
  const Tool yosys("yosys", "yosys", program_context());
  const SourceFiles formal = formal_sources(design);
  std::vector<std::string> properties = compile_order(formal, "formal");
  std::erase_if(properties, [](const std::string& file) { return !file.ends_with(".sv"); });
  const std::string script =
      fmt::format(fmt::runtime(kProofScript),
                  fmt::arg("sources", joined(compile_order(design.sources, "user_rtl"), " ")),
                  fmt::arg("defines", with_lemmas ? "-DFLITCUBE_LEMMAS" : ""),
                  fmt::arg("properties", joined(properties, " ")),
                  fmt::arg("parameters", yosys_parameters(bounds)),
                  fmt::arg("keep_gates", design.gates_its_clock ? kKeepGates : ""),
                  fmt::arg("model_gates", design.gates_its_clock ? kModelGates : ""),
                  fmt::arg("connections", with_lemmas ? lemma_connections(subject) : ""));
  const std::string key =
      fingerprint(design.sources) + fingerprint(formal) + script + yosys.identity();
  const auto fill = [&](const std::filesystem::path& folder) {
    const WorkPhase status(program_context(), "reducing the RTL to gates with Yosys");
    write_sources(design.sources, folder / "user_rtl");
    write_sources(formal, folder / "formal");
    write_sources({{"proof.ys", script}}, folder);
    const ToolResult result = deadline.run({"yosys", "-q", "proof.ys"}, folder);
    if (result.ok) return;
    if (deadline.has_passed()) {
      throw InputError(
          "the time ran out before Yosys had read the router; raise --seconds, or try fewer links, "
          "or lower router.flit_bytes, router.buffer_flits or router.vcs");
    }
    if (result.output.find("@other_clocks") != std::string::npos) {
      throw InputError(
          "a proof needs every register on the rising edge of clk_i or, with CLOCK_GATING, of a "
          "flitcube_clock_gate");
    }
    throw InputError("Yosys cannot read the RTL:" +
                     naming_originals(first_errors(result.output), "user_rtl", design.rtl_dir));
  };
  return read_model(cached_folder("proof", key, fill, program_context()));
}

}  // namespace

ProofModel model_without_lemmas(const RtlDesign& design, const ProofSubject& subject,
                                Deadline deadline) {
  return elaborate(design, subject, false, deadline);
}

ProofModel router_model(const RtlDesign& design, const ProofSubject& subject, Deadline deadline) {
  try {
    ProofModel model = elaborate(design, subject, true, deadline);
    model.has_lemmas = true;
    return model;
  } catch (const InputError&) {
    return model_without_lemmas(design, subject, deadline);
  }
}

}  // namespace flitcube
