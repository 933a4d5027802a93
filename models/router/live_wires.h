#pragma once

#include <bit>

#include "models/router/channel_set.h"
#include "models/router/wires.h"

// Wires are live while they carry anything. Most are not, and nothing need look at those.
namespace flitcube {

inline const FlitWires kNoFlit;

inline bool is_live(const FlitWires& wires) { return wires.valid; }
inline bool is_live(VcMask wires) { return wires != 0; }
inline bool is_live(const CreditWires& wires) { return std::bit_cast<std::uint64_t>(wires) != 0; }

// Some of a block's inputs, or some of its outputs, by channel.
struct WireSet {
  ChannelSet flits;
  ChannelSet credits;

  bool empty() const { return flits.empty() && credits.empty(); }
};

inline WireSet all_wires(unsigned channels) {
  ChannelSet all;
  for (unsigned channel = 0; channel < channels; ++channel) all.insert(channel);
  return {all, all};
}

inline WireSet live_inputs(const RouterWires& model) {
  WireSet live;
  for (unsigned channel = 0; channel < model.flit_i.size(); ++channel) {
    if (is_live(model.flit_i[channel])) live.flits.insert(channel);
    if (is_live(model.credit_i[channel])) live.credits.insert(channel);
  }
  return live;
}

}  // namespace flitcube
