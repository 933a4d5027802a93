#include "models/fast/planes/ledger.h"

#include <cstdlib>
#include <utility>

namespace flitcube::sliced {

Ledger::Ledger(FabricState& state)
    : state_(state),
      shape_(state.shape),
      sees_late_(shape_.router.stages > 1 && (shape_.router.multicast || shape_.router.adapts())),
      drops_(shape_.router.multicast ? state.parcels.id_of(shape_.nodes, 0) : 0) {
  if (state.context.options.accounts == 1) return;
  shares_.resize(state.context.options.accounts);
  count_by_lane();
}

void Ledger::count_by_lane() {
  waits_.resize(state_.parcels.id_of(shape_.nodes, 0));
  activity_.resize(index(shape_.nodes, 0));
}

void Ledger::collect_waits(NodeId node, unsigned lane) {
  const QueueId id = state_.parcels.id_of(node, lane);
  if ((waits_[id].blocked | waits_[id].starved) == 0) return;
  const auto [blocked, starved] = std::exchange(waits_[id], {});
  const ParcelQueue& queue = state_.parcels.queue(id);
  ChannelActivity& input = activity_[index(node, shape_.facts[lane].channel)];
  input.blocked_cycles += blocked;
  input.starved_cycles += starved;
  activity_[index(node, queue.port)].blocked_on += blocked;
  activity_[index(node, queue.port)].starved_on += starved;
  if (shares_.empty()) return;
  shares_[queue.account].blocked_cycles += blocked;
  shares_[queue.account].credit_wait_cycles += starved;
}

void Ledger::collect_all_waits() {
  for (NodeId node = 0; node < shape_.nodes; ++node) {
    for (unsigned lane = 0; lane < shape_.first_sink; ++lane) collect_waits(node, lane);
  }
}

void Ledger::book(NodeId node, unsigned channel, Account account, std::int64_t flits,
                  unsigned packets) {
  activity_[index(node, channel)].packets_sent += packets;
  if (!shares_.empty() && state_.is_hop(node, channel)) shares_[account].flit_hops += flits;
}

void Ledger::on_spent(NodeId node, unsigned lane) {
  ++totals.spent_header_flits;
  if (counts_by_lane()) ++activity_[index(node, state_.parcels.queue(node, lane).port)].grants;
}

bool Ledger::is_copy(NodeId node, unsigned lane, unsigned output_lane) const {
  return lane < shape_.first_sink && shape_.facts[output_lane].channel >= shape_.links &&
         state_.parcels.queue(node, lane).port < shape_.links;
}

void Ledger::on_sent(NodeId node, unsigned lane, unsigned output_lane) {
  const NodeBits input = state_.planes.input(node, lane);
  const ParcelQueue& queue = state_.parcels.queue(node, lane);
  const LaneFacts& output = shape_.facts[output_lane];
  if (Tracer* tracer = state_.context.tracer; tracer && state_.is_hop(node, output.channel)) {
    tracer->on_flit({node, static_cast<Port>(output.channel)}, output.vc, queue.tag,
                    !input[kBehind], state_.clock.cycle);
  }
  if (!sees_late_ || !(input[kAdaptive] || is_copy(node, lane, output_lane))) return;
  while (!late_.empty() && late_.front().tick + shape_.router.stages <= state_.clock.tick) {
    late_.pop_front();
  }
  late_.push_back({state_.clock.tick, {node, output.channel, queue.account, 1, !input[kBehind]}});
}

// Of the packet that holds an output lane.
Ledger::Flits Ledger::unsent(NodeId node, unsigned output_lane) const {
  const unsigned lane = state_.far_queue(node, output_lane).feeder;
  const NodeBits input = state_.planes.input(node, lane);
  const std::uint32_t spared = is_copy(node, lane, output_lane)
                                   ? input[kCopied] + drops_[state_.parcels.id_of(node, lane)]
                                   : input[kSent] + input[kSpent];
  return {node, shape_.facts[output_lane].channel, state_.parcels.queue(node, lane).account,
          state_.parcels.remaining(node, lane) - spared, true};
}

template <typename Visit>
void Ledger::for_each_unsent(NodeId node, unsigned first_channel, unsigned end, Visit visit) const {
  for (unsigned lane = first_channel * shape_.all_vcs; lane < end * shape_.all_vcs; ++lane) {
    if (state_.planes.output(node, lane)[kHeld] &&
        state_.leads_anywhere(node, shape_.facts[lane].channel)) {
      visit(unsent(node, lane));
    }
  }
}

// A multicast's flit that has taken its link shows only once its copy has gone too.
template <typename Visit>
void Ledger::for_each_unseen(NodeId first, NodeId end, Visit visit) const {
  for (const auto& [tick, flits] : late_) {
    const bool is_seen = tick + shape_.router.stages <= state_.clock.tick;
    if (!is_seen && flits.node >= first && flits.node < end) visit(flits);
  }
  if (!shape_.router.multicast) return;
  for (unsigned block = first / kBlockNodes; block <= (end - 1) / kBlockNodes; ++block) {
    state_.planes.for_each_input(block, kSent, [&](NodeId node, unsigned lane) {
      const ParcelQueue& queue = state_.parcels.queue(node, lane);
      if (node < first || node >= end) return;
      visit({node, queue.port, queue.account, 1, !state_.planes.input(node, lane)[kBehind]});
    });
  }
}

Counters Ledger::counters() const {
  Counters counters = totals.counters;
  for_each_unseen(0, shape_.nodes, [&](const Flits& flits) {
    counters.flit_hops -= state_.is_hop(flits.node, flits.channel) ? flits.count : 0;
  });
  return counters;
}

std::vector<Counters> Ledger::shares() {
  if (shares_.empty()) return {counters()};
  collect_all_waits();
  std::vector<Counters> shares = shares_;
  const auto leave_out = [&](const Flits& flits) {
    shares[flits.account].flit_hops -= state_.is_hop(flits.node, flits.channel) ? flits.count : 0;
  };
  for (NodeId node = 0; node < shape_.nodes; ++node)
    for_each_unsent(node, 0, shape_.links, leave_out);
  for_each_unseen(0, shape_.nodes, leave_out);
  for (Counters& share : shares) share.skipped_cycles = totals.counters.skipped_cycles;
  return shares;
}

std::uint64_t Ledger::written(NodeId node, unsigned channel) const {
  std::uint64_t flits = 0;
  for (unsigned vc = 0; vc < shape_.all_vcs && state_.leads_anywhere(node, channel); ++vc) {
    flits += state_.parcels.queue(state_.links.far_queue(node, channel, vc)).written;
  }
  return flits;
}

std::uint64_t Ledger::flits_sent(NodeId node, unsigned channel) const {
  std::uint64_t sent = written(node, channel);
  const auto leave_out = [&](const Flits& flits) {
    sent -= flits.channel == channel ? flits.count : 0;
  };
  for_each_unsent(node, channel, channel + 1, leave_out);
  for_each_unseen(node, node + 1, leave_out);
  return sent;
}

Activity Ledger::activity() {
  collect_all_waits();
  Activity activity = activity_;
  const auto leave_out = [&](const Flits& flits) {
    ChannelActivity& output = activity[index(flits.node, flits.channel)];
    output.flits_sent -= flits.count;
    output.packets_sent -= flits.has_tail ? 1 : 0;
  };
  for_each_unseen(0, shape_.nodes, leave_out);
  for (NodeId node = 0; node < shape_.nodes; ++node) {
    for_each_unsent(node, 0, shape_.router_channels, leave_out);
    for (unsigned channel = 0; channel < shape_.router_channels; ++channel) {
      ChannelActivity& output = activity[index(node, channel)];
      output.flits_sent += written(node, channel);
      output.grants += output.flits_sent;
    }
    if (!state_.context.topology.has_router(node)) {
      activity[index(node, 0)].flits_sent = flits_sent(node, shape_.router_channels);
    }
  }
  add_buffers(activity);
  return activity;
}

void Ledger::add_buffers(Activity& activity) const {
  const auto add = [&](NodeId node, unsigned lane, std::uint64_t writes, std::uint64_t held) {
    if (node >= shape_.nodes || lane >= shape_.first_sink) return;
    ChannelActivity& input = activity[index(node, shape_.facts[lane].channel)];
    input.buffer_writes += writes;
    input.buffer_reads += writes - held;
  };
  for (NodeId node = 0; node < shape_.nodes; ++node) {
    for (unsigned lane = 0; lane < shape_.first_source; ++lane) {
      add(node, lane, state_.parcels.queue(node, lane).written, state_.planes.flits(node, lane));
      if (!state_.planes.output(node, lane)[kHeld]) continue;
      const QueueId far =
          state_.links.far_queue(node, shape_.facts[lane].channel, shape_.facts[lane].vc);
      if (state_.parcels.node_of(far) >= shape_.nodes) continue;
      add(state_.parcels.node_of(far), state_.parcels.lane_of(far),
          -std::uint64_t{unsent(node, lane).count}, 0);
    }
  }
  state_.links.for_each_flit([&](NodeId node, unsigned lane) { add(node, lane, ~Word{0}, 0); });
}

// Flits and credits are counted apart, so each can go missing.
Census Ledger::census() const {
  Census census{.spent_header_flits = totals.spent_header_flits,
                .copied_flits = totals.copied_flits};
  std::int64_t credits_out = 0;
  for (unsigned block = 0; block < shape_.blocks; ++block) {
    state_.planes.for_each_input(block, kHasFlit, [&](NodeId node, unsigned lane) {
      if (lane < shape_.first_source) census.buffered_flits += state_.planes.flits(node, lane);
    });
    for (unsigned lane = 0; lane < shape_.first_source; ++lane) {
      const Word drained =
          state_.planes.block(block)[shape_.facts[lane].output_word + kDrained * kGroupChannels];
      for_each_bit(~drained, block * kBlockNodes, [&](NodeId node) {
        credits_out += shape_.router.buffer_flits;
        credits_out -= state_.planes.output(node, lane).number(kCredits, shape_.count_bits);
      });
    }
  }
  census.missing_credits = std::abs(credits_out - static_cast<std::int64_t>(census.buffered_flits));
  return census;
}

}  // namespace flitcube::sliced
