#include "models/rtl/output_difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "models/monitor/violation.h"

namespace flitcube {
namespace {

using NamedValues = std::vector<std::pair<const char*, std::string>>;

std::string hexadecimal(const FlitWires& flit) {
  std::size_t word = flit.data.size() - 1;
  while (word > 0 && flit.data[word] == 0) --word;
  std::string text = fmt::format("{:#x}", flit.data[word]);
  while (word-- > 0) text += fmt::format("{:016x}", flit.data[word]);
  return text;
}

NamedValues named_values(const FlitWires& flit) {
  return {{"valid", flit.valid ? "1" : "0"},
          {"vc", std::to_string(flit.vc)},
          {"data", hexadecimal(flit)},
          {"tail", flit.tail ? "1" : "0"},
          {"length", std::to_string(flit.length)},
          {"tag", std::to_string(flit.tag)}};
}

NamedValues named_values(const CreditWires& wires) {
  const auto bits = [](unsigned mask) { return fmt::format("{:#b}", mask); };
  return {{"credit", bits(wires.credit)},
          {"ack", bits(wires.ack)},
          {"blocked", bits(wires.blocked)},
          {"starved", bits(wires.starved)}};
}

template <typename Wires>
Mismatch first_difference(std::string port, const Wires& model, const Wires& rtl) {
  const NamedValues expected = named_values(model);
  const NamedValues found = named_values(rtl);
  const auto [left, right] = std::mismatch(expected.begin(), expected.end(), found.begin());
  return {
      .port = std::move(port), .field = left->first, .model = left->second, .rtl = right->second};
}

}  // namespace

std::optional<Mismatch> output_difference(unsigned channel, unsigned link_ports,
                                          ChannelOutputs expected, ChannelOutputs found) {
  if ((expected.flit.valid || found.flit.valid) && expected.flit != found.flit) {
    return first_difference(port_name(Side::kOutput, channel, link_ports), expected.flit,
                            found.flit);
  }
  if (expected.credits == found.credits) return std::nullopt;
  return first_difference(port_name(Side::kInput, channel, link_ports), expected.credits,
                          found.credits);
}

}  // namespace flitcube
