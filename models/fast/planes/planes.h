#pragma once

#include <cstdint>
#include <vector>

#include "models/fast/planes/bit_set.h"
#include "models/fast/planes/way_table.h"
#include "sw/base/zeroed_block.h"

namespace flitcube::sliced {

// One lane's bits of some planes in a row, at one node.
class NodeBits {
 public:
  NodeBits(Word* first_word, NodeId node) : word_(first_word), bit_(node % kBlockNodes) {}

  bool operator[](unsigned plane) const { return (word(plane) >> bit_ & 1) != 0; }
  void set(unsigned plane) const { word(plane) |= Word{1} << bit_; }
  void set_if(unsigned plane, bool is_due) const { word(plane) |= Word{is_due} << bit_; }
  void clear(unsigned plane) const { word(plane) &= ~(Word{1} << bit_); }
  void clear_if(unsigned plane, bool is_due) const { word(plane) &= ~(Word{is_due} << bit_); }

  // A number of at least one bit, the lowest first.
  unsigned number(unsigned first, unsigned bits) const {
    const Word* const lowest = &word(first);
    const Word* at = &word(first + bits);
    unsigned value = 0;
    do {
      at -= kGroupChannels;
      value = 2 * value + (*at >> bit_ & 1);
    } while (at != lowest);
    return value;
  }
  void set_bits(unsigned first, Word bits) const {
    for_each_bit(bits, first, [this](unsigned plane) { set(plane); });
  }

 private:
  Word& word(std::size_t plane) const { return word_[plane * kGroupChannels]; }

  Word* word_;
  unsigned bit_;
};

// What has work in a block, with a bit for each group, or each row of sources.
struct Wakeful {
  Word inputs = 0;
  Word sources = 0;
  // Their credits change, and they have reservations.
  Word outputs = 0;
  Word reserved = 0;
};

// The planes of all blocks, and which of them have work. Idle ones cost nothing.
class Planes {
 public:
  // Throws InputError if they would not fit in memory.
  Planes(const PlaneShape& shape, const WayTable& way_table);

  Word* block(unsigned number) const {
    return reinterpret_cast<Word*>(memory_.data()) + std::size_t{number} * block_words_;
  }
  NodeBits at(NodeId node, unsigned word) const { return {block(node / kBlockNodes) + word, node}; }
  NodeBits input(NodeId node, unsigned lane) const {
    return at(node, shape_.facts[lane].input_word);
  }
  NodeBits output(NodeId node, unsigned lane) const {
    return at(node, shape_.facts[lane].output_word);
  }
  // In a buffer, between cycles.
  unsigned flits(NodeId node, unsigned lane) const;

  // Each node of a block, and input lane, at which `plane` is set.
  template <typename Visit>
  void for_each_input(unsigned number, InputPlane plane, Visit&& visit) const {
    for (unsigned lane = 0; lane < shape_.lanes; ++lane) {
      for_each_bit(block(number)[shape_.facts[lane].input_word + plane * kGroupChannels],
                   number * kBlockNodes, [&](NodeId node) { visit(node, lane); });
    }
  }

  BitSet awake_blocks() { return BitSet(awake_blocks_); }
  Wakeful& awake(unsigned number) { return awake_[number]; }
  // Those that may be in use in a block.
  BitSet ways(unsigned number) { return BitSet({&ways_[number * way_words_], way_words_}); }

  void wake(NodeId node, unsigned lane, Word Wakeful::*part) {
    awake_[node / kBlockNodes].*part |= Word{1} << shape_.facts[lane].wakes;
    awake_blocks().insert(node / kBlockNodes);
  }

  // Under least-recent: by arbiter, then by requester.
  std::uint64_t* grant_times(NodeId node, const ArbiterBank& bank) const {
    return reinterpret_cast<std::uint64_t*>(grant_times_.data()) + node * times_a_node_ +
           bank.first_time;
  }

 private:
  void reset(unsigned number, const WayTable& way_table) const;

  const PlaneShape& shape_;
  unsigned block_words_;
  unsigned times_a_node_;
  std::size_t way_words_;
  ZeroedBlock memory_;
  ZeroedBlock grant_times_;
  std::vector<Wakeful> awake_;
  std::vector<Word> ways_;
  std::vector<Word> awake_blocks_;
};

}  // namespace flitcube::sliced
