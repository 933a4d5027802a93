#include "app/prove/twins.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <utility>

namespace flitcube {
namespace {

constexpr std::string_view kBuiltScope = "u_built.";

// By the built router's number, the tagged one's. A register has many names, but one partner.
std::map<std::size_t, std::size_t> namesakes(const std::vector<AigerName>& names,
                                             std::string_view kind) {
  std::map<std::pair<std::string_view, std::size_t>, std::size_t> numbers;
  for (const AigerName& each : names) {
    if (each.kind == kind) numbers[{each.name, each.bit}] = each.number;
  }
  std::map<std::size_t, std::size_t> pairs;
  std::set<std::size_t> paired;
  for (const auto& [signal, built] : numbers) {
    const auto [name, bit] = signal;
    if (!name.starts_with(kBuiltScope)) continue;
    const std::string_view inner = name.substr(kBuiltScope.size());
    const auto tagged = numbers.find({inner, bit});
    if (!inner.starts_with("u_router.") || tagged == numbers.end()) continue;
    if (paired.contains(built) || paired.contains(tagged->second) || built == tagged->second) {
      continue;
    }
    paired.insert({built, tagged->second});
    pairs[built] = tagged->second;
  }
  return pairs;
}

}  // namespace

void power_up_alike(Circuit& circuit, const std::vector<AigerName>& names) {
  const std::map<std::size_t, std::size_t> inputs = namesakes(names, "init");
  for (auto& gate : circuit.gates) {
    for (Literal& source : gate) {
      const auto found = inputs.find(std::size_t{source / 2} - 1);
      if (found != inputs.end()) source = 2 * (1 + found->second) + source % 2;
    }
    std::ranges::sort(gate, std::greater());
  }
}

std::vector<Twin> twin_registers(const Circuit& circuit, const std::vector<AigerName>& names) {
  std::vector<Twin> twins;
  for (const std::string_view kind : {"latch", "invlatch"}) {
    for (const auto& [built, tagged] : namesakes(names, kind)) {
      twins.push_back({static_cast<Literal>(2 * (circuit.first_register() + built)),
                       static_cast<Literal>(2 * (circuit.first_register() + tagged))});
    }
  }
  return twins;
}

}  // namespace flitcube
