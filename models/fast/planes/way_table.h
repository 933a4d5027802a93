#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/fast/planes/bundles.h"

namespace flitcube::sliced {

// One word of a row of inputs, for work on single nodes.
struct LaneWord {
  Word input_word : 32 = 0;
  // Of its virtual network.
  Word first_vc : 16 = 0;
  Word lane : 16 = 0;
};
struct alignas(64) LaneWords : std::array<LaneWord, kGroupChannels> {};

// Arbiters of one kind. A requester is a way and a place on it, such as a virtual channel. A row of
// round robins has planes for its last winner: the way as a number, and the places up to its own.
struct ArbiterBank {
  unsigned planes() const { return way_bits + places; }

  Arbiter policy = Arbiter::kFixed;
  unsigned rows = 0;
  unsigned way_bits = 0;
  unsigned places = 0;
  unsigned first_plane = 0;
  // By channel: its planes at reset, when it favours all.
  std::array<Word, kGroupChannels> at_reset{};
  // Under least-recent: among a node's times of last grants.
  std::size_t first_time = 0;
};

// As an arbiter knows a way: by the group at its other end, and then by a number within that.
struct WayNumber {
  static constexpr unsigned kLowBits = 4;

  unsigned value = 0;
  // The low bits, as planes.
  const PlaneWords* numeral = nullptr;
};

// Leads from each input of a group to the output that is equally many channels on, in one group.
struct Way {
  // The inputs for which that is their ejection.
  PlaneWords ejects{};
  // A plane for each row says which fronts take it.
  unsigned first_wants = 0;
  unsigned group = 0;
  unsigned output_group = 0;
  // Bring the words of its inputs to those of its outputs, and back.
  const Shuffle* there = nullptr;
  const Shuffle* back = nullptr;
  WayNumber at_output;
  WayNumber at_input;
};

// Numbers the ways through a router, so that one step serves eight inputs. They rise as their
// inputs do at any output, and as their outputs fall at any input. If a router is one group, the
// ways wrap around, and that order is turned: to a round robin it is the same.
class WayTable {
 public:
  explicit WayTable(const PlaneShape& shape);

  unsigned way_of(unsigned input, unsigned output) const;
  // Those from one group to one group are numbered in a row.
  unsigned ways_a_run() const { return shifts_; }
  unsigned first_way(unsigned group, unsigned output_group) const {
    return ((group + 1) * shape_.router_groups - 1 - output_group) * shifts_;
  }

  std::vector<Way> ways;
  // By row of inputs.
  std::vector<LaneWords> places;
  // By group: all ones at the router's channels.
  std::vector<PlaneWords> at_router;

  ArbiterBank switch_inlets, switch_outputs, inlet_vcs, injectors;
  unsigned block_planes = 0;
  std::size_t grant_times = 0;

 private:
  ArbiterBank add_bank(Arbiter policy, unsigned rows, unsigned far_groups, unsigned place_count);
  void add_banks();
  void add_ways();

  const PlaneShape& shape_;
  unsigned shifts_;
};

}  // namespace flitcube::sliced
