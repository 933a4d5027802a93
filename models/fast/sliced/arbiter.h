#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "models/fast/sliced/pleas.h"

namespace flitcube::sliced {

// The arbiters of outputs. Each plane of a plea is a requester of the same arbiter.
template <typename Block, bool kOfInlets>
struct AtOutputs {
  using Bits = typename Block::Bits;
  // Whether the pleas rise by requester, or else fall.
  static constexpr bool kRises = true;
  static constexpr bool kHasPlaces = !kOfInlets || Block::kIsGeneral;

  static unsigned row(const WayRun<Block>& run) { return run.output_group; }
  static const WayNumber& number(const Way& way) { return way.at_output; }
  static Bits there(const Bits& bits, const Way& way) { return to_outputs(bits, way); }
  static Bits back(const Bits& bits, const Way& way) { return to_inputs(bits, way); }
  // `visit` gets a plane's index in a plea, and its place at the arbiter.
  template <typename Visit>
  void each(Visit&& visit) const {
    if (!kHasPlaces) return visit(0, 0);
    Block::each(places, [&](unsigned place) { visit(place, place); });
  }

  unsigned places;
};

// The arbiters of one inlet of each input.
template <typename Block>
struct AtInlet {
  using Bits = typename Block::Bits;
  static constexpr bool kRises = false;
  static constexpr bool kHasPlaces = false;

  unsigned row(const WayRun<Block>& run) const { return run.group * inlets + inlet; }
  static const WayNumber& number(const Way& way) { return way.at_input; }
  static Bits there(const Bits& bits, const Way& /*way*/) { return bits; }
  static Bits back(const Bits& bits, const Way& /*way*/) { return bits; }
  template <typename Visit>
  void each(Visit&& visit) const {
    visit(inlet, 0);
  }

  unsigned inlet;
  unsigned inlets;
};

// router/arbiter.h, for all arbiters of a bank at once. Each grants the lowest requester that it
// favours, or else the lowest. Only a round robin moves its favour.
template <typename Block>
class Arbitration {
 public:
  using Bits = typename Block::Bits;
  using Rows = typename Block::Rows;

  explicit Arbitration(Block& block)
      : block_(block),
        tallies_(block.shape.rows),
        oldest_(block.way_table.grant_times != 0 ? block.shape.rows * kGroupChannels * kBlockNodes
                                                 : 0) {}

  // Leaves the grants.
  template <typename Side>
  void pick(const ArbiterBank& bank, Runs<Block> runs, Side side) {
    if (is_least_recent(bank)) keep_oldest(bank, requesters(bank, runs, side));
    for (const WayRun<Block>& run : runs) tallies_[side.row(run)] = Tally{};
    in_order<Side>(runs, [&](const WayRun<Block>& run) { tally(bank, run, side); });
    for (const WayRun<Block>& run : runs) {
      const Bits has_favoured = tallies_[side.row(run)].favoured;
      for (Plea<Block>& plea : run.pleas) {
        side.each([&](unsigned index, unsigned /*place*/) {
          plea.bits[index] =
              Side::back(grant(plea.bits[index], plea.lowest[index], has_favoured), *plea.way);
        });
      }
    }
  }

  // At the clock edge.
  template <typename Side>
  void commit(const ArbiterBank& bank, Runs<Block> runs, Side side) {
    if (is_least_recent(bank)) note_times(bank, requesters(bank, runs, side));
    if (Block::uncommon(bank.policy != Arbiter::kRoundRobin)) return;
    for (const WayRun<Block>& run : runs) {
      Bits ones[kLowBits] = {};
      Rows won;
      side.each([&](unsigned /*index*/, unsigned place) { won[place] = Bits{}; });
      for (const Plea<Block>& plea : run.pleas) {
        Bits granted{};
        side.each([&](unsigned index, unsigned place) {
          const Bits bits = Side::there(plea.bits[index], *plea.way);
          granted |= bits;
          won[place] |= bits;
        });
        const PlaneWords* const own = Side::number(*plea.way).numeral;
        unrolled<kLowBits>([&](unsigned bit) { ones[bit] |= granted & as_bits<Bits>(own[bit]); });
      }
      Bits granted{};
      side.each([&](unsigned /*index*/, unsigned place) { granted |= won[place]; });
      Bits* const last = last_winner(bank, side.row(run));
      unrolled<kLowBits>([&](unsigned bit) { last[bit] = (last[bit] & ~granted) | ones[bit]; });
      for (unsigned bit = kLowBits; bit < bank.way_bits; ++bit) {
        last[bit] = choose(granted, high_bit<Side>(run, bit), last[bit]);
      }
      if (!Side::kHasPlaces) continue;
      Bits below{};
      side.each([&](unsigned /*index*/, unsigned place) {
        last[bank.way_bits + place] = (last[bank.way_bits + place] | granted) & ~below;
        below |= won[place];
      });
    }
  }

  // Both steps, for one row of arbiters whose requesters are on no ways. `asks` gives each plane.
  template <typename Asks>
  void settle(const ArbiterBank& bank, unsigned row, unsigned places, Asks asks) {
    const auto all = [&](auto visit) {
      for (unsigned place = 0; place < places; ++place)
        asks(place) = visit(asks(place), row, place);
    };
    if (is_least_recent(bank)) keep_oldest(bank, all);
    Bits* const last = last_winner(bank, row);
    Tally tally{};
    Rows favoured;
    Rows lowest;
    Block::each(places, [&](unsigned place) {
      favoured[place] = tally.add(asks(place), ~last[place], lowest[place]);
    });
    Bits below{};
    Block::each(places, [&](unsigned place) {
      if (!Block::uncommon(bank.policy != Arbiter::kRoundRobin)) {
        last[place] = (last[place] | tally.some) & ~below;
      }
      below |= asks(place) = grant(favoured[place], lowest[place], tally.favoured);
    });
    if (is_least_recent(bank)) note_times(bank, all);
  }

 private:
  static constexpr unsigned kLowBits = WayNumber::kLowBits;

  struct alignas(64) Tally {
    // Of the requesters in rising order. Returns where one is the first that is favoured.
    Bits add(const Bits& asks, const Bits& is_favoured, Bits& is_lowest) {
      is_lowest = asks & ~some;
      some |= asks;
      const Bits is_first = asks & is_favoured & ~favoured;
      favoured |= is_first;
      return is_first;
    }

    Bits some;
    Bits favoured;
  };

  static bool is_least_recent(const ArbiterBank& bank) {
    return Block::uncommon(bank.policy == Arbiter::kLeastRecent);
  }
  Bits* last_winner(const ArbiterBank& bank, unsigned row) const {
    return block_.planes + bank.first_plane + row * bank.planes();
  }

  static Bits grant(const Bits& is_first, const Bits& is_lowest, const Bits& has_favoured) {
    return is_first | (is_lowest & ~has_favoured);
  }
  template <typename Side, typename Entry, typename Visit>
  static void in_order(std::span<Entry> list, Visit visit) {
    if (Side::kRises) return void(std::for_each(list.begin(), list.end(), visit));
    std::for_each(list.rbegin(), list.rend(), visit);
  }
  template <typename Side>
  static const Bits& high_bit(const WayRun<Block>& run, unsigned bit) {
    return all_if<Bits>(Side::number(*run.pleas[0].way).value >> bit);
  }

  template <typename Side>
  void tally(const ArbiterBank& bank, const WayRun<Block>& run, Side side) {
    const Bits* const last = last_winner(bank, side.row(run));
    Bits group_is_later{};
    Bits group_is_earlier{};
    for (unsigned bit = kLowBits; bit < bank.way_bits; ++bit) {
      group_is_later = leads(high_bit<Side>(run, bit), last[bit], group_is_later);
      group_is_earlier = leads(last[bit], high_bit<Side>(run, bit), group_is_earlier);
    }
    const Bits* const reached = last + bank.way_bits;
    Tally tally{tallies_[side.row(run)].some, tallies_[side.row(run)].favoured};
    in_order<Side>(run.pleas, [&](Plea<Block>& plea) {
      const PlaneWords* const own = Side::number(*plea.way).numeral;
      const auto comes_later = [&](Bits if_equal) {
        unrolled<kLowBits>(
            [&](unsigned bit) { if_equal = leads(as_bits<Bits>(own[bit]), last[bit], if_equal); });
        return group_is_later | (if_equal & ~group_is_earlier);
      };
      const Bits is_later = comes_later(Bits{});
      const Bits is_no_earlier = comes_later(~Bits{});
      side.each([&](unsigned index, unsigned place) {
        const Bits is_favoured =
            Side::kHasPlaces ? is_later | (is_no_earlier & ~reached[place]) : is_later;
        plea.bits[index] =
            tally.add(Side::there(plea.bits[index], *plea.way), is_favoured, plea.lowest[index]);
      });
    });
    tallies_[side.row(run)].some = tally.some;
    tallies_[side.row(run)].favoured = tally.favoured;
  }

  // For least-recent arbiters, which take node after node. It calls a visitor with each plane of
  // requests at the arbiters, their row and its number, and keeps what that returns.
  template <typename Side>
  static auto requesters(const ArbiterBank& bank, Runs<Block> runs, Side side) {
    return [&bank, runs, side](auto visit) {
      for (const WayRun<Block>& run : runs) {
        for (Plea<Block>& plea : run.pleas) {
          const Way& way = *plea.way;
          side.each([&](unsigned index, unsigned place) {
            const unsigned number = Side::number(way).value * bank.places + place;
            plea.bits[index] =
                Side::back(visit(Side::there(plea.bits[index], way), side.row(run), number), way);
          });
        }
      }
    };
  }

  // `keeps` gets the time of each requester's last grant, and the oldest at its arbiter.
  template <typename Requesters, typename Keeps>
  void each_time(const ArbiterBank& bank, Requesters all, Keeps keeps) {
    all([&](const Bits& asks, unsigned row, unsigned number) {
      alignas(64) Bits kept = asks;
      for_each_of(asks, [&](unsigned word, unsigned bit) {
        const std::size_t arbiter = row * kGroupChannels + word;
        Word* const times = block_.parts.planes.grant_times(block_.view.first_node + bit, bank);
        if (keeps(times[(arbiter * bank.places << bank.way_bits) + number],
                  oldest_[arbiter * kBlockNodes + bit])) {
          return;
        }
        words_of(kept)[word] &= ~(Word{1} << bit);
        // The times are no planes, so a period cannot be told while they matter.
        ++block_.parts.clock.changes;
      });
      return kept;
    });
  }

  // Ties are left only among those that were never granted.
  template <typename Requesters>
  void keep_oldest(const ArbiterBank& bank, Requesters all) {
    for (unsigned pass = 0; pass < 3; ++pass) {
      each_time(bank, all, [pass](Word time, Word& oldest) {
        oldest = pass == 0 ? time : std::min(oldest, time);
        return pass < 2 || time == oldest;
      });
    }
  }

  template <typename Requesters>
  void note_times(const ArbiterBank& bank, Requesters all) {
    each_time(bank, all, [this](Word& time, Word& /*oldest*/) {
      time = block_.parts.clock.tick;
      return true;
    });
  }

  Block& block_;
  Scratch<Tally> tallies_;
  Scratch<Word> oldest_;
};

}  // namespace flitcube::sliced
