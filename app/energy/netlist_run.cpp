#include "app/energy/netlist_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/random.h"

namespace flitcube {
namespace {

using FlitData = decltype(FlitWires::data);

FlitData random_data(const FlitWires& flit, NodeId node) {
  Random random(scramble(flit.data[0]) + flit.tag, node);
  FlitData data;
  for (std::uint64_t& word : data) word = random.next();
  return data;
}

std::vector<Literal> all_literals(const GateModel& model) {
  std::vector<Literal> literals;
  for (const GateModel::PricedNet& net : model.nets) literals.push_back(net.value);
  for (const auto& port : model.ports) {
    literals.insert(literals.end(), port.second.begin(), port.second.end());
  }
  return literals;
}

}  // namespace

NetlistRun::NetlistRun(const GateModel& model, const RouterConfig& router, unsigned link_ports,
                       const PinTrace& pins, std::vector<NodeId> nodes)
    : model_(model),
      vcs_(router.all_vcs()),
      links_(link_ports),
      format_(router.packet_format(link_ports)),
      channels_(link_ports + router.local_channels(link_ports)),
      pins_(pins),
      nodes_(std::move(nodes)),
      lanes_(~std::uint64_t{0} >> (kMostRouters - nodes_.size())),
      simulator_(model.circuit, all_literals(model)),
      parts_(std::size_t{channels_} * vcs_ * nodes_.size()) {
  for (const GateModel::PricedNet& net : model.nets) watched_.push_back(net.value);
  for (const char* port :
       {"data_o", "valid_o", "vc_o", "tail_o", "length_o", "credit_o", "ack_o"}) {
    const std::vector<Literal>& bits = model.ports.at(port);
    watched_.insert(watched_.end(), bits.begin(),
                    bits.begin() + std::ssize(bits) / channels_ * links_);
    if (data_wires_ == 0) data_wires_ = watched_.size() - model.nets.size();
  }
  last_.resize(watched_.size());
  toggles_.resize(watched_.size());
  // A gate opens for the first edge of the reset, and the second is the one that counts.
  for (unsigned cycle = 0; cycle < 3; ++cycle) half_cycles();
  simulator_.input(model.ports.at("rst_ni").at(0) / 2 - 1) = lanes_;
  half_cycles();
  take_reading();
}

// A cycle starts with the rising edge, at which registers take what stood before it.
void NetlistRun::half_cycles() {
  std::uint64_t& clock = simulator_.input(model_.ports.at("clk_i").at(0) / 2 - 1);
  for (const std::uint64_t level : {lanes_, std::uint64_t{0}}) {
    clock = level;
    simulator_.step();
    for (std::size_t index = 0; index < watched_.size(); ++index) {
      const std::uint64_t value = simulator_.value(watched_[index]) & lanes_;
      if (value != last_[index]) toggles_[index] += std::popcount(value ^ last_[index]);
      last_[index] = value;
    }
  }
}

NetlistRun::Reading NetlistRun::take_reading() {
  Reading reading;
  for (std::size_t index = 0; index < toggles_.size(); ++index) {
    const std::uint64_t toggles = std::exchange(toggles_[index], 0);
    if (index >= model_.nets.size()) {
      reading.link_toggles += toggles;
      if (index < model_.nets.size() + data_wires_) reading.data_toggles += toggles;
      continue;
    }
    for (unsigned part = 0; part < Energy::kParts; ++part) {
      reading.energy.pj[part] += static_cast<double>(toggles) * model_.nets[index].toggle.pj[part];
    }
  }
  return reading;
}

NetlistRun::Reading NetlistRun::run_to(Cycle until) {
  for (; now_ < until; ++now_) {
    silence_inputs();
    for (const auto& [sample, lane] : due(pins_.inputs, next_input_)) drive(*sample, lane);
    half_cycles();
    check_outputs();
  }
  return take_reading();
}

NetlistRun::Reading NetlistRun::run_alone(Cycle cycles) {
  silence_inputs();
  for (; cycles > 0; --cycles) half_cycles();
  return take_reading();
}

std::vector<std::pair<const PinSample*, unsigned>> NetlistRun::due(
    const std::vector<PinSample>& samples, std::size_t& next) const {
  std::vector<std::pair<const PinSample*, unsigned>> found;
  for (; next < samples.size() && samples[next].cycle <= now_; ++next) {
    const auto place = std::ranges::lower_bound(nodes_, samples[next].node);
    if (place == nodes_.end() || *place != samples[next].node) continue;
    found.emplace_back(&samples[next], place - nodes_.begin());
  }
  return found;
}

// The other wires keep their values, as behind a gated register.
void NetlistRun::silence_inputs() {
  for (const char* port : {"valid_i", "credit_i", "ack_i"}) {
    for (const Literal bit : model_.ports.at(port)) {
      if (bit > 1) simulator_.input(bit / 2 - 1) = 0;
    }
  }
}

void NetlistRun::drive(const PinSample& sample, unsigned lane) {
  const auto set = [&](const char* port, std::uint64_t value) {
    put(port, sample.channel, lane, &value);
  };
  set("credit_i", sample.back.credit);
  set("ack_i", sample.back.ack);
  const FlitWires& flit = sample.flit;
  if (!flit.valid) return;
  set("valid_i", 1);
  set("vc_i", flit.vc);
  set("tail_i", flit.tail ? 1 : 0);
  set("length_i", flit.length);
  Part& part = parts_[(sample.channel * vcs_ + flit.vc) * nodes_.size() + lane];
  const FlitData data = part == Part::kBody ? random_data(flit, sample.node) : flit.data;
  put("data_i", sample.channel, lane, data.data());
  part = part_after(part, flit);
}

NetlistRun::Part NetlistRun::part_after(Part part, const FlitWires& flit) const {
  if (flit.tail) return Part::kHead;
  const Hop hop = format_.hop(flit.data[0]);
  const bool is_read =
      part == Part::kHead ? hop.drops_copy && !format_.ejects(hop) : part == Part::kHeaderOfCopy;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(flit.data.data());
  return is_read && !format_.holds_end_mark(bytes) ? Part::kHeaderOfCopy : Part::kBody;
}

void NetlistRun::check_outputs() {
  const auto fail = [&](const std::string& where) {
    throw InputError(fmt::format(
        "the netlist differs from the router in cycle {}{}; if you have added registers that work "
        "while no flit is there, try --rtl-param CLOCK_GATING=0",
        now_, where));
  };
  std::uint64_t high = 0;
  for (const auto& entry : due(pins_.outputs, next_output_)) {
    const PinSample& sample = *entry.first;
    const auto is = [&](const char* port, std::uint64_t value) {
      return shows(port, sample.channel, entry.second, &value);
    };
    const auto carries = [&](const FlitData& data) {
      return shows("data_o", sample.channel, entry.second, data.data());
    };
    const FlitWires& flit = sample.flit;
    const CreditWires& back = sample.back;
    const bool has_flit = is("vc_o", flit.vc) && is("tail_o", flit.tail ? 1 : 0) &&
                          is("length_o", flit.length) &&
                          (carries(flit.data) || carries(random_data(flit, sample.node)));
    if (!is("valid_o", flit.valid ? 1 : 0) || (flit.valid && !has_flit) ||
        !is("credit_o", back.credit) || !is("ack_o", back.ack) || !is("blocked_o", back.blocked) ||
        !is("starved_o", back.starved)) {
      fail(fmt::format(", at node {}, channel {}", sample.node, sample.channel));
    }
    high += (flit.valid ? 1 : 0) + std::popcount(back.credit) + std::popcount(back.ack) +
            std::popcount(back.blocked) + std::popcount(back.starved);
  }
  if (high != count_high("valid_o") + count_high("credit_o") + count_high("ack_o") +
                  count_high("blocked_o") + count_high("starved_o")) {
    fail(", on a channel that should be silent");
  }
}

void NetlistRun::put(const char* port, unsigned channel, unsigned lane, const std::uint64_t* bits) {
  const std::vector<Literal>& wires = model_.ports.at(port);
  const std::size_t width = wires.size() / channels_;
  for (std::size_t bit = 0; bit < width; ++bit) {
    const Literal wire = wires[channel * width + bit];
    if (wire <= 1) continue;
    std::uint64_t& plane = simulator_.input(wire / 2 - 1);
    plane = (plane & ~(std::uint64_t{1} << lane)) | (bits[bit / 64] >> bit % 64 & 1) << lane;
  }
}

bool NetlistRun::shows(const char* port, unsigned channel, unsigned lane,
                       const std::uint64_t* bits) const {
  const std::vector<Literal>& wires = model_.ports.at(port);
  const std::size_t width = wires.size() / channels_;
  for (std::size_t bit = 0; bit < width; ++bit) {
    const std::uint64_t shown = simulator_.value(wires[channel * width + bit]) >> lane;
    if (((shown ^ bits[bit / 64] >> bit % 64) & 1) != 0) return false;
  }
  return true;
}

std::uint64_t NetlistRun::count_high(const char* port) const {
  std::uint64_t count = 0;
  for (const Literal bit : model_.ports.at(port))
    count += std::popcount(simulator_.value(bit) & lanes_);
  return count;
}

}  // namespace flitcube
