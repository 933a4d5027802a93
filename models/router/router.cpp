#include "models/router/router.h"

#include <algorithm>
#include <string>

#include "sw/base/input_error.h"

namespace flitcube {

Router::Router(const RouterConfig& config, unsigned links)
    : RouterWires(links + config.local_channels(links)),
      config_(config),
      links_(links),
      reservations_(flit_i.size()),
      rules_(std::make_unique<RouteRules>(RouteRules{config, {config, links}})) {
  const unsigned channels = flit_i.size();
  if (channels > kMaxChannels) {
    throw InputError("a router has at most " + std::to_string(kMaxChannels) + " channels");
  }
  inputs_.reserve(std::size_t{channels} * config.all_vcs());
  stages_.reserve(channels);
  states_.reserve(channels);
  for (unsigned channel = 0; channel < channels; ++channel) {
    for (unsigned vc = 0; vc < config.all_vcs(); ++vc) {
      inputs_.push_back({channel, vc, RouteStage(*rules_, channel, vc), InputBuffer(config),
                         Rank(config, vc / config.vcs)});
    }
    const bool has_one_input = config.ports == Ports::kAll && channel >= links;
    stages_.emplace_back(config,
                         (has_one_input ? 1 : std::min(channels, links + 1)) * config.all_vcs());
    states_.emplace_back(config);
    busy_inputs_.insert(channel);
    busy_outputs_.insert(channel);
  }
  if (config.ranks_vnets()) priority_ = std::make_unique<Priority>();
  if (config.vc_allocator != VcAllocator::kCombined) {
    vc_allocator_ = std::make_unique<VirtualChannelAllocator>(config, channels);
  }
  if (config.shares_crossbar_inputs()) {
    switch_allocator_ = std::make_unique<SwitchAllocator>(config, channels);
  }
}

void Router::clock() {
  const WireSet live = live_inputs(*this);
  if (!live.empty() || !is_idle()) clock(live);
}

[[gnu::flatten]] WireSet Router::clock(const WireSet& live) {
  busy_inputs_ |= live.flits;

  // Compute, from the present state alone.
  request_outputs();
  for (const unsigned channel : busy_outputs_) stages_[channel].arbitrate();
  if (switch_allocator_) switch_allocator_->allocate();

  // Commit. What arrives in this cycle comes last, so it can be used in the next.
  if (vc_allocator_) allocate_vcs();
  forward_winners();
  if (switch_allocator_) switch_allocator_->commit();
  for (const unsigned channel : busy_outputs_) stages_[channel].commit(flit_o[channel]);
  for (const unsigned channel : live.credits)
    states_[channel].take_credits(credit_i[channel].credit);
  for (const unsigned channel : live.flits) take_flit(channel);

  const WireSet outputs{.flits = busy_outputs_, .credits = busy_inputs_};
  stop_idle_clocks();
  return outputs;
}

void Router::request_outputs() {
  for (const unsigned channel : busy_inputs_) {
    for (Input& input : inputs_of(channel)) {
      input.route.compute(input.buffer, states_, reservations_);
      if (input.route.state() == RouteStage::State::kRequesting)
        request(input, input.route.output());
      if (input.route.aside() == RouteStage::State::kRequesting)
        request(input, input.route.ejection());
    }
  }
  if (!priority_) return;
  priority_->thin_out();
  for (const Priority::Request& left : priority_->requests) ask(inputs_[left.buffer], left.output);
  priority_->requests.clear();
}

void Router::request(const Input& input, unsigned output) {
  if (!priority_) return ask(input, output);
  const unsigned inlets = inlets_per_input(config_);
  priority_->requests.push_back({input.channel * config_.all_vcs() + input.vc, output,
                                 input.channel * inlets + input.vc % inlets, input.rank.value()});
}

void Router::ask(const Input& input, unsigned output) {
  busy_outputs_.insert(output);
  if (switch_allocator_) {
    switch_allocator_->request(input.channel, input.vc, output, input.route.wanted_vcs() != 0);
  } else {
    stages_[output].request(requester(input, output));
  }
}

// The crossbar has been asked already, so a head that speculates may waste its turn there.
void Router::allocate_vcs() {
  for (const unsigned channel : busy_inputs_) {
    for (const Input& input : inputs_of(channel)) {
      vc_allocator_->request(channel * config_.all_vcs() + input.vc, input.route.output(),
                             input.route.wanted_vcs());
    }
  }
  vc_allocator_->allocate();
  for (const unsigned channel : busy_inputs_) {
    for (Input& input : inputs_of(channel)) {
      if (input.route.wanted_vcs() == 0) continue;
      const std::optional<unsigned> vc =
          vc_allocator_->won_vc(channel * config_.all_vcs() + input.vc);
      OutputState& output = states_[input.route.output()];
      if (vc) output.claim(*vc);
      input.route.on_vc_allocation(vc, output);
    }
  }
  vc_allocator_->commit();
}

bool Router::forward_if_granted(Input& input, RouteStage::State state, unsigned output) {
  if (state != RouteStage::State::kRequesting) return false;
  const bool granted = switch_allocator_ ? switch_allocator_->grants(input.channel, input.vc)
                                         : stages_[output].grants(requester(input, output));
  if (!granted) return false;
  stages_[output].cross(input.buffer.front(), flit_o[output]);
  input.route.send_on(output, flit_o[output]);
  states_[output].commit(flit_o[output]);
  return true;
}

void Router::forward_winners() {
  reservations_.clear();
  for (const unsigned channel : busy_inputs_) {
    credit_o[channel] = {};
    for (Input& input : inputs_of(channel)) {
      RouteStage& route = input.route;
      const unsigned output = route.output();
      const bool granted = forward_if_granted(input, route.state(), output);
      const bool granted_aside = forward_if_granted(input, route.aside(), route.ejection());
      const bool leaves = route.commit(granted, granted_aside, credit_i, credit_o[channel]);
      if (leaves) input.buffer.pop();
      if (priority_) input.rank.commit(has_vc(credit_o[channel].blocked, input.vc), leaves);
      reservations_.add(output, route.reserved_vcs());
    }
  }
}

// A flit that breaks the protocol is lost, and the monitor on the pins reports it.
void Router::take_flit(unsigned channel) {
  const FlitWires& flit = flit_i[channel];
  if (!flit.valid || flit.vc >= config_.all_vcs()) return;
  InputBuffer& buffer = inputs_[channel * config_.all_vcs() + flit.vc].buffer;
  if (!buffer.is_full()) buffer.push(flit);
}

// Wires that are live need one more edge to fall silent.
void Router::stop_idle_clocks() {
  for (const unsigned channel : busy_inputs_) {
    if (!is_live(credit_o[channel]) && std::ranges::all_of(inputs_of(channel), &Input::is_idle)) {
      busy_inputs_.erase(channel);
    }
  }
  for (const unsigned channel : busy_outputs_) {
    if (!is_live(flit_o[channel]) && stages_[channel].is_idle()) busy_outputs_.erase(channel);
  }
}

// An output is reached by the links' buffers and then by those of one injection channel. Each
// ejection channel of an all-port router is reached by its own link alone.
unsigned Router::requester(const Input& input, unsigned output) const {
  if (config_.ports == Ports::kAll && output >= links_) return input.vc;
  return std::min(input.channel, links_) * config_.all_vcs() + input.vc;
}

}  // namespace flitcube
