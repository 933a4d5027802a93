#include "models/fabric/event_counter.h"

#include <algorithm>
#include <bit>

#include "models/config/timing.h"

namespace flitcube {
namespace {

// A buffer's clock runs in the cycle in which a flit is written, and in the one after a flit has
// left, for its credit. Flits in a row share those two.
std::uint32_t wake_cycles(EventCounter::Time last_left, EventCounter::Time due) {
  return std::clamp<EventCounter::Time>(due - 1 - last_left, 0, 2);
}

}  // namespace

EventCounter::EventCounter(const RouterConfig& router, NodeId nodes, unsigned link_ports)
    : router_(router),
      channels_(link_ports + router.local_channels(link_ports)),
      vcs_(router.all_vcs()),
      format_(router.packet_format(link_ports)),
      head_wait_(static_cast<Time>(head_wait(router))),
      buffers_(buffer(nodes, 0, 0)),
      outputs_(channel(nodes, 0)) {}

void EventCounter::on_head(std::size_t buffer, std::uint64_t bits) {
  buffers_[buffer].head_changes = std::popcount(buffers_[buffer].head ^ bits);
  buffers_[buffer].head = bits;
}

void EventCounter::on_crossing(std::size_t buffer, std::size_t output, Time due, Time now,
                               bool tail) {
  Buffer& from = buffers_[buffer];
  Output& to = outputs_[output];
  const bool is_head = !from.is_in_packet;
  const Time ready = std::max(due, from.last_left + 1);
  from.events.wake_cycles += wake_cycles(from.last_left, due);
  from.events.delayed_flits += now > ready + (is_head ? head_wait_ : 0) ? 1 : 0;
  from.events.drain_cycles += std::min<Time>(now - 1 - to.last_grant, router_.stages);
  if (is_head) {
    count_head(from, to, output % channels_);
    from.events.bodies += tail ? 0 : 1;
    from.events.turns += from.last_output.value_or(output) != output ? 1 : 0;
    from.last_output = output;
    from.head_ready = ready;
  }
  if (tail && router_.switching == Switching::kStoreAndForward) {
    from.events.wake_cycles += std::max<Time>(due - from.head_ready, 0);
  }
  from.were_heads = from.were_heads << 1 | (is_head ? 1 : 0);
  from.is_in_packet = !tail;
  from.last_left = to.last_grant = now;
  to.sent_head = is_head;
}

// The head that a slot held is taken to be as like this one as the latest head is.
void EventCounter::count_head(Buffer& input, Output& output, unsigned port) const {
  const auto likeness = [&](int changes) {
    return 8 * std::int64_t{router_.flit_bytes} - 2 * std::int64_t{changes};
  };
  const unsigned slots = std::min(router_.buffer_flits, 64U);
  if ((input.were_heads & 1) != 0) input.events.like_ahead += likeness(input.head_changes);
  if ((input.were_heads >> (slots - 1) & 1) != 0) {
    input.events.like_slot += likeness(input.head_changes);
  }
  const bool adapts =
      router_.adapts() && port < format_.ports() && format_.ports_with_hops(input.head) != 0;
  const std::uint64_t sent =
      adapts ? input.head - format_.one_hop(port) : input.head >> format_.field_bits();
  if (output.sent_head) output.like_on_wires += likeness(std::popcount(output.head ^ sent));
  output.head = sent;
}

void EventCounter::add_to(std::vector<ChannelActivity>& activity) const {
  for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
    activity[buffer / vcs_].events.add(buffers_[buffer].events, 1);
  }
  for (std::size_t output = 0; output < outputs_.size(); ++output) {
    activity[output].events.like_on_wires += outputs_[output].like_on_wires;
  }
}

std::uint32_t EventCounter::memory(std::size_t buffer, std::size_t output, Time due,
                                   Time now) const {
  const Time last_left = buffers_[buffer].last_left;
  const std::uint32_t is_delayed = now > std::max(due, last_left + 1) ? 1 : 0;
  const auto drained = std::min<Time>(now - outputs_[output].last_grant, router_.stages + 1);
  return static_cast<std::uint32_t>(drained) << 3 |
         wake_cycles(last_left, std::min(due, now + 1)) << 1 | is_delayed;
}

void EventCounter::repeat(std::size_t buffer, const EnergyEvents& earlier, std::uint64_t times) {
  EnergyEvents period = buffers_[buffer].events;
  period.add(earlier, -1);
  buffers_[buffer].events.add(period, static_cast<std::int64_t>(times));
}

void EventCounter::pass(std::size_t buffer, std::uint64_t flits) {
  std::uint64_t& were_heads = buffers_[buffer].were_heads;
  were_heads = flits < 64 ? were_heads << flits : 0;
}

}  // namespace flitcube
