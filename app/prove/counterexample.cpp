#include "app/prove/counterexample.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sw/base/text.h"

namespace flitcube {
namespace {

using Bits = std::vector<std::optional<Literal>>;
// By scopes and name, so that the signals of a scope are neighbours.
using Shown = std::map<std::vector<std::string>, Bits>;

std::string channel_name(unsigned channel, bool is_input, unsigned link_ports) {
  if (channel < link_ports) return fmt::format("{}_link{}", is_input ? "input" : "output", channel);
  return fmt::format("{}{}", is_input ? "injection" : "ejection", channel - link_ports);
}

// As flitcube_proof_top lays out `shown_o`. Bits that are always 0 have no literal.
Shown shown_ports(const ProofModel& model, const RouterConfig& router, unsigned link_ports) {
  const std::vector<std::pair<const char*, unsigned>> wires{
      {"valid", 1},
      {"tail", 1},
      {"vc", std::max<unsigned>(std::bit_width(router.all_vcs() - 1), 1)},
      {"data", 8 * router.flit_bytes},
      {"length", static_cast<unsigned>(std::bit_width(router.buffer_flits))},
      {"tag", 2},
      {"credit", router.all_vcs()},
      {"ack", router.all_vcs()}};
  const Bits& all = model.signals.at("shown_o");
  Shown shown;
  std::size_t bit = 0;
  for (unsigned channel = 0; channel < link_ports + router.local_channels(link_ports); ++channel) {
    for (const bool is_input : {true, false}) {
      for (const auto& [wire, width] : wires) {
        Bits& bits = shown[{"router", channel_name(channel, is_input, link_ports), wire}];
        for (; bits.size() < width; ++bit) {
          bits.emplace_back(bit < all.size() ? all[bit].value_or(0) : 0);
        }
      }
    }
  }
  return shown;
}

Shown shown_signals(const ProofModel& model, const RouterConfig& router, unsigned link_ports) {
  Shown shown = shown_ports(model, router, link_ports);
  shown[{"router", "rst_n"}] = model.signals.at("rst_ni");
  for (const auto& [name, bits] : model.signals) {
    const bool is_inside = name.starts_with("u_router.") || name.starts_with("u_built.u_router.");
    if (!is_inside || name.ends_with(".clk_i")) continue;
    std::vector<std::string> path{"router"};
    for (const std::string_view part : split(name, ".")) {
      // Viewers would take a number in brackets for a bit of a vector.
      std::string& plain = path.emplace_back(part);
      std::ranges::replace(plain, '[', '(');
      std::ranges::replace(plain, ']', ')');
    }
    shown[path] = bits;
  }
  return shown;
}

// Variable N has the code `vN`.
std::string declarations(const Shown& shown) {
  std::string text;
  std::vector<std::string> open;
  const auto enter = [&](const std::vector<std::string>& scopes) {
    const std::size_t common = std::ranges::mismatch(open, scopes).in1 - open.begin();
    for (; open.size() > common; open.pop_back()) text += "$upscope $end\n";
    while (open.size() < scopes.size()) {
      text += fmt::format("$scope module {} $end\n", open.emplace_back(scopes[open.size()]));
    }
  };
  enter({"router"});
  text += "$var wire 1 ! clk $end\n$var integer 64 % cycle $end\n";
  std::size_t variable = 0;
  for (const auto& [path, bits] : shown) {
    enter({path.begin(), path.end() - 1});
    text += fmt::format("$var wire {} v{} {}{} $end\n", bits.size(), variable++, path.back(),
                        bits.size() > 1 ? fmt::format(" [{}:0]", bits.size() - 1) : "");
  }
  enter({});
  return text;
}

std::string digits_of(const Bits& bits, const Simulator& simulator) {
  std::string digits;
  for (const std::optional<Literal>& bit : bits) {
    digits += !bit ? 'x' : simulator.value(*bit) != 0 ? '1' : '0';
  }
  return {digits.rbegin(), digits.rend()};
}

Simulator observer_of(const Circuit& circuit, const Shown& shown) {
  std::vector<Literal> observed;
  for (const auto& signal : shown) {
    for (const std::optional<Literal>& bit : signal.second) observed.push_back(bit.value_or(0));
  }
  return {circuit, observed};
}

}  // namespace

std::optional<WatchedFlit> watched_flit(const ProofModel& model, const Stimulus& stimulus,
                                        const RouterConfig& router, unsigned link_ports) {
  Shown shown;
  for (const std::string name : {"watched_state", "lane_q", "bound_for_o"}) {
    shown[{name}] = model.signals.at("u_properties." + name);
  }
  Simulator simulator = observer_of(model.circuit, shown);
  for (const std::vector<bool>& inputs : stimulus) simulator.step(inputs);
  const auto digits = [&](const char* name) { return digits_of(shown.at({name}), simulator); };
  if (digits("watched_state") == "00") return std::nullopt;
  const unsigned lane = std::stoul(digits("lane_q"), nullptr, 2);
  const std::string outputs = digits("bound_for_o");
  return WatchedFlit{channel_name(lane / router.all_vcs(), true, link_ports),
                     channel_name(outputs.size() - 1 - outputs.rfind('1'), false, link_ports),
                     lane % router.all_vcs()};
}

std::string counterexample_vcd(const ProofModel& model, const Stimulus& stimulus,
                               const RouterConfig& router, unsigned link_ports) {
  const Shown shown = shown_signals(model, router, link_ports);
  Simulator simulator = observer_of(model.circuit, shown);

  std::string text = "$version flitcube $end\n$timescale 100 ps $end\n" + declarations(shown) +
                     "$enddefinitions $end\n";
  std::vector<std::string> last(shown.size());
  for (std::size_t cycle = 0; cycle < stimulus.size(); ++cycle) {
    simulator.step(stimulus[cycle]);
    text += fmt::format("#{}\n1!\nb{:b} %\n", 10 * cycle, cycle);
    std::size_t variable = 0;
    for (const auto& signal : shown) {
      const std::string digits = digits_of(signal.second, simulator);
      if (digits != last[variable]) {
        text += digits.size() == 1 ? digits : 'b' + digits + ' ';
        text += fmt::format("v{}\n", variable);
      }
      last[variable++] = digits;
    }
    text += fmt::format("#{}\n0!\n", 10 * cycle + 5);
  }
  return text + fmt::format("#{}\n", 10 * stimulus.size());
}

}  // namespace flitcube
