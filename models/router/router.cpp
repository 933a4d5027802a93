#include "models/router/router.h"

#include <algorithm>

namespace flitcube {

Router::Router(const RouterConfig& config, unsigned links) : config_(config), links_(links) {
  const unsigned channels = links + config.local_channels(links);
  flit_i.resize(channels);
  credit_o.resize(channels);
  flit_o.resize(channels);
  credit_i.resize(channels);
  for (unsigned channel = 0; channel < channels; ++channel) {
    for (unsigned vc = 0; vc < config.vcs; ++vc) {
      inputs_.push_back(
          {channel, vc, InputBuffer(config.buffer_flits), RouteStage(config, links, channel, vc)});
    }
    const bool has_one_input = config.ports == Ports::kAll && channel >= links;
    stages_.emplace_back(config, (has_one_input ? 1 : links + 1) * config.vcs);
    states_.emplace_back(config);
  }
  if (config.vc_allocator != VcAllocator::kCombined) vc_allocator_.emplace(config, channels);
  if (config.crossbar == Crossbar::kPerInput && config.vcs > 1)
    switch_allocator_.emplace(config, channels);
}

void Router::clock() {
  // Compute, from the present state alone.
  request_outputs();
  for (OutputStage& stage : stages_) stage.arbitrate();
  if (switch_allocator_) switch_allocator_->allocate();

  // Commit. What arrives in this cycle comes last, so it can be used in the next.
  if (vc_allocator_) allocate_vcs();
  forward_winners();
  if (switch_allocator_) switch_allocator_->commit();
  for (unsigned channel = 0; channel < stages_.size(); ++channel) {
    flit_o[channel] = stages_[channel].commit();
    states_[channel].take_credits(credit_i[channel].credit);
    take_flit(channel);
  }
}

void Router::request_outputs() {
  for (Input& input : inputs_) {
    input.route.compute(input.buffer, states_);
    if (input.route.state() != RouteStage::State::kRequesting) continue;
    if (switch_allocator_) {
      switch_allocator_->request(input.channel, input.vc, input.route.output(),
                                 input.route.wanted_vcs() != 0);
    } else {
      stages_[input.route.output()].request(requester(input));
    }
  }
}

// The crossbar has been asked already, so a head that speculates may waste its turn there.
void Router::allocate_vcs() {
  for (unsigned buffer = 0; buffer < inputs_.size(); ++buffer) {
    const RouteStage& route = inputs_[buffer].route;
    vc_allocator_->request(buffer, route.output(), route.wanted_vcs());
  }
  vc_allocator_->allocate();
  for (unsigned buffer = 0; buffer < inputs_.size(); ++buffer) {
    RouteStage& route = inputs_[buffer].route;
    if (route.wanted_vcs() == 0) continue;
    const std::optional<unsigned> vc = vc_allocator_->won_vc(buffer);
    if (vc) states_[route.output()].claim(*vc);
    route.on_vc_allocation(vc, states_[route.output()]);
  }
  vc_allocator_->commit();
}

bool Router::has_won(const Input& input) const {
  if (input.route.state() != RouteStage::State::kRequesting) return false;
  return switch_allocator_ ? switch_allocator_->grants(input.channel, input.vc)
                           : stages_[input.route.output()].grants(requester(input));
}

void Router::forward_winners() {
  std::ranges::fill(credit_o, CreditWires{});
  for (Input& input : inputs_) {
    const unsigned output = input.route.output();
    const bool granted = has_won(input);
    if (granted) {
      const FlitWires flit = input.route.leaving(input.buffer.front());
      stages_[output].cross(flit);
      states_[output].commit(flit);
      input.buffer.pop();
    }
    input.route.commit(granted, credit_i, credit_o[input.channel]);
  }
}

// A flit that breaks the protocol is lost, and the monitor on the pins reports it.
void Router::take_flit(unsigned channel) {
  const FlitWires& flit = flit_i[channel];
  if (!flit.valid || flit.vc >= config_.vcs) return;
  InputBuffer& buffer = inputs_[channel * config_.vcs + flit.vc].buffer;
  if (!buffer.is_full()) buffer.push(flit);
}

// An output is reached by the links' buffers and then by those of one injection channel. Each
// ejection channel of an all-port router is reached by its own link alone.
unsigned Router::requester(const Input& input) const {
  if (config_.ports == Ports::kAll && input.route.output() >= links_) return input.vc;
  return std::min(input.channel, links_) * config_.vcs + input.vc;
}

}  // namespace flitcube
