#include "models/rtl/lockstep_router.h"

#include <fmt/format.h>

#include <algorithm>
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

LockstepRouter::LockstepRouter(const sc_core::sc_module_name& module_name,
                               const RouterConfig& config, unsigned link_ports,
                               const RtlLibrary& library)
    : RouterPins(module_name, library.channels()),
      link_ports_(link_ports),
      model_("model", config, link_ports, RouterModule::Overflows::kLeftToChecker),
      rtl_("rtl", library),
      rtl_flits_("rtl_flits", library.channels()),
      rtl_credits_("rtl_credits", library.channels()) {
  for (RouterPins* router : std::initializer_list<RouterPins*>{&model_, &rtl_}) {
    router->clk_i(clk_i);
    router->rst_ni(rst_ni);
    router->flit_i.bind(flit_i);
    router->credit_i.bind(credit_i);
  }
  model_.flit_o.bind(flit_o);
  model_.credit_o.bind(credit_o);
  rtl_.flit_o.bind(rtl_flits_);
  rtl_.credit_o.bind(rtl_credits_);
}

std::optional<Mismatch> LockstepRouter::difference() const {
  for (unsigned channel = 0; channel < flit_o.size(); ++channel) {
    const FlitWires& flit = flit_o[channel].read();
    const FlitWires& rtl_flit = rtl_flits_[channel].read();
    if ((flit.valid || rtl_flit.valid) && flit != rtl_flit) {
      return first_difference(port_name(Side::kOutput, channel, link_ports_), flit, rtl_flit);
    }
    if (credit_o[channel].read() != rtl_credits_[channel].read()) {
      return first_difference(port_name(Side::kInput, channel, link_ports_),
                              credit_o[channel].read(), rtl_credits_[channel].read());
    }
  }
  return std::nullopt;
}

}  // namespace flitcube
