#include "tb/traffic/congestion.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

namespace flitcube {
namespace {

using Channels = std::vector<ChannelState>;

// Shares of a channel's capacity. A root is nearly as full as the fullest.
constexpr double kFull = 0.9;
constexpr double kNearFullest = 0.05;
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

// The channels after a full one may be as full, but nothing waits for them.
Channels full_channels(const Channels& channels) {
  Channels full = channels_where(channels, [](const ChannelState& channel) {
    return channel.fill() >= kFull &&
           (starts_at_source(channel) || channel.blocked + channel.starved >= kSomeWaits);
  });
  if (full.empty()) return full;
  if (std::ranges::any_of(full, falls_behind)) std::erase_if(full, std::not_fn(falls_behind));
  const double fullest = std::ranges::max(full, {}, &ChannelState::fill).fill();
  std::erase_if(full, [&](const ChannelState& channel) {
    return channel.fill() < std::min(fullest, 1.0) - kNearFullest;
  });
  return full;
}

// Injection channels that fall behind though there is too little blocking to explain it.
Channels slow_sources(const Channels& channels) {
  const Channels slow = channels_where(channels, [](const ChannelState& channel) {
    return starts_at_source(channel) && falls_behind(channel);
  });
  double blocked = 0;
  for (const ChannelState& channel : channels) blocked += channel.blocked;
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
           channel.held_up >= channel.starved / 2 &&
           !std::ranges::binary_search(roots, channel.index, {}, &ChannelState::index);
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
  std::ranges::stable_sort(found.roots, std::greater(), &ChannelState::load);
  found.fullest = std::ranges::max(channels, {}, &ChannelState::fill);
  found.overloaded = std::ranges::count_if(channels, [](const ChannelState& channel) {
    return channel.load() * (1 - load_error(channel)) > 1;
  });
  return found;
}

}  // namespace flitcube
