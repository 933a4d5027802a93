#include "app/prove/proof_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "sw/base/input_error.h"
#include "sw/base/status_line.h"
#include "sw/base/text.h"
#include "sw/host/build_cache.h"

namespace flitcube {
namespace {

// The design is read as for synthesis, without FORMAL, and what it asserts or assumes for itself is
// left out. A circuit has one clock, so a register on any other would be misread.
constexpr const char* kProofScript = R"(
read_verilog -sv -defer -Iuser_rtl {sources}
read_verilog -sv -defer -formal {defines} {properties}
chparam {parameters} {top}
hierarchy -check -top {top}
proc -norom; memory_collect; memory_map; flatten
chformal -remove c:*u_router.* c:*u_arbiter.*
{connections}
opt_expr -keepdc; opt_clean; wreduce; async2sync; dffunmap
select -set other_clocks t:$dff %ci1:+[CLK] t:* %d w:clk_i %d t:$dff r:CLK_POLARITY<1 %i
select -assert-none @other_clocks
select -write covers.txt t:$cover
techmap -map formal/cover_as_assert.v t:$cover
aigmap; techmap; setundef -undriven -anyseq; aigmap
write_aiger -zinit -vmap names.txt circuit.aig
select -write alarms.txt t:$assert
)";

struct Top {
  std::string module;
  std::map<std::string, std::string> parameters;
  std::string defines;
  std::string connections;
};

struct OutOfTime : std::exception {};

// Each name once for each value of `placeholder`, highest first, as in a concatenation.
std::vector<std::string> expanded(const std::vector<std::string>& names,
                                  std::string_view placeholder, unsigned count) {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    const std::size_t at = name.find(placeholder);
    if (at == name.npos) return names;
    for (unsigned value = count; value-- > 0;) {
      all.push_back(std::string(name).replace(at, placeholder.size(), std::to_string(value)));
    }
  }
  return all;
}

// Yosys has no hierarchical references, so its script makes them.
std::string lemma_connections(const RouterConfig& router, unsigned link_ports) {
  const std::string table = shipped_folder("rtl/formal").at("lemma_inputs.txt");
  const unsigned channels = link_ports + router.local_channels(link_ports);
  std::string commands;
  for (const std::string_view line : split(table, "\n")) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> cells = split(line, " ");
    if (cells.back() == "if-claims" && router.vc_allocator == VcAllocator::kCombined) continue;
    std::vector<std::string> names = expanded({std::string(cells.at(1))}, "{c}", channels);
    names = expanded(expanded(names, "{v}", router.vcs), "{s}", router.buffer_flits);
    commands += fmt::format("connect -nounset -set u_lemmas.{} {}\n", cells[0], joined(names, ","));
  }
  return commands;
}

Top with_lemmas(Top top, const RouterConfig& router, unsigned link_ports) {
  top.defines = "-DFLITCUBE_LEMMAS";
  top.connections = lemma_connections(router, link_ports);
  const auto tell = [&](const char* name, bool value) { top.parameters[name] = value ? "1" : "0"; };
  tell("CLAIMS", router.vc_allocator != VcAllocator::kCombined);
  tell("SPECULATES", router.vc_allocator == VcAllocator::kSpeculative);
  tell("HEADS_WAIT", router.head_cycles != 0);
  tell("NEEDS_EMPTY", router.vc_release == VcRelease::kCredit);
  tell("SHARED_INPUTS", router.crossbar == Crossbar::kPerInput && router.vcs > 1);
  return top;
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
  std::map<std::string, std::vector<std::size_t>> ports;
  for (const auto& [kind, number, bit, name] : read_aiger_names(text)) {
    if (kind == "input") ports[name].push_back(number);
    if (kind != "wire" || name.find('$') != name.npos) continue;
    auto& bits = model.signals[name];
    bits.resize(std::max(bits.size(), bit + 1));
    bits[bit] = number;
  }
  for (auto& port : ports) model.ports.push_back(std::move(port.second));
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

// Throws InputError or OutOfTime.
ProofModel elaborate(const RtlDesign& design, const Top& top, Deadline deadline) {
  const Tool yosys("yosys", "yosys");
  const SourceFiles formal = design.with_further_parameters(shipped_folder("rtl/formal"));
  std::vector<std::string> properties = compile_order(formal, "formal");
  std::erase(properties, "formal/cover_as_assert.v");
  const std::string script =
      fmt::format(fmt::runtime(kProofScript),
                  fmt::arg("sources", joined(compile_order(design.sources, "user_rtl"), " ")),
                  fmt::arg("defines", top.defines), fmt::arg("properties", joined(properties, " ")),
                  fmt::arg("parameters", yosys_parameters(top.parameters)),
                  fmt::arg("top", top.module), fmt::arg("connections", top.connections));
  const std::string key =
      fingerprint(design.sources) + fingerprint(formal) + script + yosys.identity();
  return read_model(cached_folder("proof", key, [&](const std::filesystem::path& folder) {
    const StatusLine status("reducing the RTL to gates with Yosys");
    write_sources(design.sources, folder / "user_rtl");
    write_sources(formal, folder / "formal");
    write_sources({{"proof.ys", script}}, folder);
    const ToolResult result = deadline.run({"yosys", "-q", "proof.ys"}, folder);
    if (result.ok) return;
    if (deadline.has_passed()) throw OutOfTime();
    if (result.output.find("@other_clocks") != std::string::npos) {
      throw InputError("a proof needs every register on the rising edge of clk_i, with no gating");
    }
    throw InputError("Yosys cannot read the RTL:" +
                     naming_originals(first_errors(result.output), "user_rtl", design.rtl_dir));
  }));
}

}  // namespace

ProofModel router_model(const RtlDesign& design, const RouterConfig& router, unsigned link_ports,
                        unsigned quiet_cycles, Deadline deadline) {
  Top top{"flitcube_proof_top", design.parameters};
  top.parameters["QUIET_CYCLES"] = std::to_string(quiet_cycles);
  try {
    try {
      ProofModel model = elaborate(design, with_lemmas(top, router, link_ports), deadline);
      model.has_lemmas = true;
      return model;
    } catch (const InputError&) {
      return elaborate(design, top, deadline);
    }
  } catch (const OutOfTime&) {
    throw InputError(
        "the time ran out before Yosys had read the router; raise --seconds, or try fewer links, "
        "or lower router.flit_bytes, router.buffer_flits or router.vcs");
  }
}

std::optional<ProofModel> arbiter_model(const RtlDesign& design, unsigned requesters,
                                        Deadline deadline) {
  const Top top{
      "flitcube_arbiter_properties",
      {{"REQUESTERS", std::to_string(requesters)}, {"ARBITER", design.parameters.at("ARBITER")}}};
  try {
    return elaborate(design, top, deadline);
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
}

}  // namespace flitcube
