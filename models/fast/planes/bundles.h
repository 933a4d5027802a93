#pragma once

#include <cstdint>
#include <vector>

#include "models/fast/planes/shape.h"

namespace flitcube::sliced {

// For each word of a plane, the word that it is taken from. An entry numbers that word's two
// halves, and has its top bit set for the upper four words: so each instruction set can use it.
struct Shuffle {
  static constexpr Word entry(unsigned word) {
    return Word{word / 4} << 63 | Word{2 * word + 1} << 32 | Word{2} * word;
  }
  static constexpr Shuffle turned_by(unsigned turn) {
    Shuffle shuffle;
    for (unsigned word = 0; word < kGroupChannels; ++word) {
      shuffle.entries[word] = entry((word + turn) % kGroupChannels);
    }
    return shuffle;
  }
  unsigned source_of(unsigned word) const { return entries[word] / 2 % kGroupChannels; }

  PlaneWords entries{};
};

// What all wires of a bundle have in common.
struct Course {
  std::uint32_t block = 0;
  std::uint16_t group = 0;
  // From the cycle in which a flit leaves a buffer to that in which it, or its credit, can be used.
  std::uint16_t delay = 0;
  std::uint16_t ack_delay = 0;
  std::uint8_t cycles_per_flit = 1;
  bool dies = false;
  // Each wire needs work of its own.
  bool is_odd = false;

  friend bool operator==(const Course&, const Course&) = default;
};

// Wires from one group of a block to one group of a block. Those of one channel all lead to one
// channel, equally many nodes on. So together they are a mask, a rotation and a shuffle.
struct Bundle {
  PlaneWords mask{};
  PlaneWords rotations{};
  Shuffle shuffle = Shuffle::turned_by(0);
  Course course;
  std::array<std::uint8_t, kGroupChannels> far_channels{};
};

// All wires that leave one group of a block.
struct Fan {
  PlaneWords wired{};
  // Those that join two routers.
  PlaneWords hops{};
  std::vector<Bundle> bundles;
};

// All wires of one direction: flits forward, or credits back.
class Bundles {
 public:
  explicit Bundles(const PlaneShape& shape);

  // `course` lacks only its place.
  void add(Channel from, Channel to, Course course, bool is_hop);

  const Fan& fan(unsigned block, unsigned group) const {
    return fans_[block * shape_.groups + group];
  }
  bool is_wired(NodeId node, unsigned channel) const { return has(&Fan::wired, node, channel); }
  bool is_hop(NodeId node, unsigned channel) const { return has(&Fan::hops, node, channel); }

  // These are for channels that are wired.
  const Bundle& at(NodeId node, unsigned channel) const {
    return fan(node / kBlockNodes, channel / kGroupChannels)
        .bundles[ids_[std::size_t{node} * shape_.channels + channel]];
  }
  Channel far_end(NodeId node, unsigned channel) const;

  unsigned longest_delay() const { return longest_delay_; }

 private:
  bool has(PlaneWords Fan::*wires, NodeId node, unsigned channel) const {
    const PlaneWords& words = fan(node / kBlockNodes, channel / kGroupChannels).*wires;
    return (words[channel % kGroupChannels] >> node % kBlockNodes & 1) != 0;
  }

  const PlaneShape& shape_;
  std::vector<Fan> fans_;
  // By node and channel: within its fan.
  std::vector<std::uint16_t> ids_;
  unsigned longest_delay_ = 0;
};

}  // namespace flitcube::sliced
