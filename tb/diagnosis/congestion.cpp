#include "tb/diagnosis/congestion.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

namespace flitcube {
namespace {

using Channels = std::vector<ChannelState>;

// Shares of a channel's capacity. A root is nearly as full as the fullest.
constexpr double kFull = 0.9;
constexpr double kNearFullest = 0.1;
// If fewer of the channels with one load are full, those few are so by chance.
constexpr double kFewestFull = 0.2;
// Buffers that wait, on average: any at all, and enough to matter.
constexpr double kSomeWaits = 0.02;
constexpr double kManyWaits = 0.1;
// The least that a load must exceed the others by, beyond chance, to stand out.
constexpr double kStandsOut = 1.1;

template <typename Test>
Channels channels_where(const Channels& channels, Test test) {
  Channels found;
  std::ranges::copy_if(channels, std::back_inserter(found), test);
  return found;
}

// The share by which chance may have raised the channel's load: three standard deviations.
double load_error(const ChannelState& channel) {
  return 3 / std::sqrt(static_cast<double>(channel.packets));
}

bool starts_at_source(const ChannelState& channel) {
  return channel.kind == ChannelKind::kInjection || channel.kind == ChannelKind::kLoop;
}

bool falls_behind(const ChannelState& channel) { return channel.offered > 1.02 * channel.use; }

bool is_full(const ChannelState& channel) { return channel.fill() >= kFull; }

bool is_as_loaded(const ChannelState& channel, const ChannelState& other) {
  const double chance = std::hypot(load_error(channel), load_error(other));
  return channel.load() * kStandsOut * (1 + chance) >= other.load();
}

bool is_among(const ChannelState& channel, const Channels& in_order) {
  return std::ranges::binary_search(in_order, channel.index, {}, &ChannelState::index);
}

// A root is nearly as full as the fullest, and flits wait for it: the channels after it may be as
// full, but nothing waits for them. If some roots are offered more than they carry, only those
// count.
Channels full_channels(const Channels& channels) {
  // A loop holds up no other channel, so it cannot explain why those fall behind.
  const bool network_falls_behind = std::ranges::any_of(channels, [](const ChannelState& channel) {
    return channel.kind == ChannelKind::kInjection &&
           channel.offered * (1 - load_error(channel)) > channel.use;
  });
  Channels roots = channels_where(channels, [&](const ChannelState& channel) {
    if (channel.kind == ChannelKind::kLoop) return !network_falls_behind;
    return channel.kind == ChannelKind::kInjection ||
           channel.blocked + channel.starved >= kSomeWaits;
  });
  const Channels full = channels_where(roots, is_full);
  if (full.empty()) return {};
  const ChannelState worst = std::ranges::max(full, {}, &ChannelState::load);
  const Channels peers = channels_where(channels, [&](const ChannelState& channel) {
    return channel.kind == worst.kind && is_as_loaded(channel, worst) &&
           is_as_loaded(worst, channel);
  });
  if (static_cast<double>(std::ranges::count_if(peers, is_full)) <
      kFewestFull * static_cast<double>(peers.size())) {
    return {};
  }
  const double fullest = std::min(std::ranges::max(full, {}, &ChannelState::fill).fill(), 1.0);
  std::erase_if(
      roots, [&](const ChannelState& channel) { return channel.fill() < fullest - kNearFullest; });
  if (std::ranges::any_of(roots, falls_behind)) std::erase_if(roots, std::not_fn(falls_behind));
  return roots;
}

// Injection channels that fall behind though there is too little blocking to explain it.
Channels slow_sources(const Channels& channels) {
  const Channels slow = channels_where(channels, [](const ChannelState& channel) {
    return starts_at_source(channel) && falls_behind(channel);
  });
  double blocked = 0;
  for (const ChannelState& channel : channels) blocked += channel.is_shared ? channel.blocked : 0;
  return blocked < kSomeWaits * static_cast<double>(slow.size()) ? slow : Channels{};
}

// Of the channels that packets compete for, those far more loaded than the rest of their kind.
Channels crowded_channels(const Channels& channels, bool shares_ejection) {
  Channels crowded = channels_where(channels, [&](const ChannelState& channel) {
    return channel.kind == ChannelKind::kLink ||
           (channel.kind == ChannelKind::kEjection && shares_ejection);
  });
  if (crowded.empty()) return crowded;
  const ChannelState peak = std::ranges::max(crowded, {}, &ChannelState::load);
  std::erase_if(crowded, [&](const ChannelState& channel) { return channel.kind != peak.kind; });
  double flits = 0;
  double loads = 0;
  for (const ChannelState& channel : crowded) {
    flits += channel.offered;
    loads += channel.offered * channel.load();
  }
  // The load that a flit meets, on average.
  const double usual = loads / flits;
  if (peak.load() * (1 - load_error(peak)) < kStandsOut * usual) return {};
  std::erase_if(crowded, [&](const ChannelState& channel) {
    return channel.load() < (usual + peak.load()) / 2;
  });
  return crowded;
}

// A link that starves while its far end flows freely is short of credits, and not backed up.
Channels backed_up_links(const Channels& channels, const Channels& roots) {
  Channels links = channels_where(channels, [&](const ChannelState& channel) {
    return channel.kind == ChannelKind::kLink && channel.starved >= kManyWaits &&
           channel.held_up >= std::min(channel.starved, 1.0) / 4 && !is_among(channel, roots);
  });
  std::ranges::stable_sort(links, std::greater(), &ChannelState::starved);
  return links;
}

}  // namespace

Congestion find_congestion(const Channels& channels, bool shares_ejection) {
  Congestion found{Cause::kFullChannels, full_channels(channels)};
  if (found.roots.empty()) found = {Cause::kOverhead, slow_sources(channels)};
  if (found.roots.empty())
    found = {Cause::kContention, crowded_channels(channels, shares_ejection)};
  if (found.roots.empty()) found.cause = Cause::kBlocking;

  found.backed_up = backed_up_links(channels, found.roots);
  if (found.cause == Cause::kFullChannels) {
    const ChannelState worst = std::ranges::max(found.roots, {}, &ChannelState::load);
    found.as_loaded = channels_where(channels, [&](const ChannelState& channel) {
      return is_as_loaded(channel, worst) && !is_among(channel, found.roots);
    });
  }
  std::ranges::stable_sort(found.roots, std::greater(), &ChannelState::load);
  found.fullest = std::ranges::max(channels, {}, [](const ChannelState& channel) {
    return channel.kind == ChannelKind::kLoop ? 0 : channel.fill();
  });
  found.overloaded = std::ranges::count_if(channels, [](const ChannelState& channel) {
    return channel.load() * (1 - load_error(channel)) > 1;
  });
  return found;
}

}  // namespace flitcube
