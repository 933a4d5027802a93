#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "models/fast/planes/heads.h"

namespace flitcube::sliced {

// router/vc_allocator.h, head by head. It is asked only for those that have a virtual channel to
// ask for, which their marks name. So there are hardly more of them than there are winners.
class VcMatcher {
 public:
  VcMatcher(FabricState& state, Heads& heads);

  // For a head that is the only one at its output. `vcs` are those that it asks for.
  void aim(Front& head, unsigned vcs) const {
    const unsigned port = heads_.port_of(head);
    state_.aim(head, port, head.place.first_vc + choose(head, first_lane(head, port), vcs));
  }

  // It takes the lane that it is aimed at.
  void win(const BlockView& block, const Front& head) {
    const NodeId node = head.node;
    const LaneFacts& facts = shape_.facts[head.output_lane];
    commit(kAtInput, node, head.place.lane, head.output_lane);
    commit(kAtOutput, node, head.output_lane, head.place.lane);
    const NodeBits input = block.at(node, head.place.input_word);
    const NodeBits output = block.at(node, facts.output_word);
    output.set(kHeld);
    input.set(kConnected);
    input.set(shape_.layout.vc + facts.vc - facts.first_vc);
    input.set_if(kStarved, !output[kHasCredit]);
    heads_.claim(head);
  }

  // For those that have rivals: first all of a block, and then each again. Between the two, a
  // head's `output_lane` has the channels that it asks for.
  void request(Front& head, unsigned vcs) {
    const unsigned first = first_lane(head, heads_.port_of(head));
    if (shape_.router.vc_matching == Matching::kInputFirst) vcs = 1U << choose(head, first, vcs);
    for_each_bit(vcs, first, [&](unsigned output_lane) {
      std::uint64_t& best = best_at(head.node, output_lane);
      best = std::min(best, rank(kAtOutput, head.node, output_lane, head.place.lane));
    });
    head.output_lane = vcs;
  }

  // Returns whether it has an offer, and is aimed at that.
  bool accept(Front& head) {
    const unsigned first = first_lane(head, heads_.port_of(head));
    unsigned offers = 0;
    for_each_bit(head.output_lane, 0, [&](unsigned vc) {
      std::uint64_t& best = best_at(head.node, first + vc);
      const bool is_best = best == rank(kAtOutput, head.node, first + vc, head.place.lane);
      offers |= unsigned{is_best} << vc;
      best |= -std::uint64_t{is_best};
    });
    aim(head, offers);
    return offers != 0;
  }

 private:
  // Each lane has an arbiter among the output lanes, and as an output lane one among the inputs.
  enum Side : std::uint8_t { kAtInput, kAtOutput };

  unsigned first_lane(const Front& head, unsigned port) const {
    return port * shape_.all_vcs + head.place.first_vc;
  }
  std::size_t arbiter(Side side, NodeId node, unsigned lane) const {
    return 2 * (std::size_t{node} * shape_.first_sink + lane) + side;
  }
  std::uint64_t& grant_time(std::size_t arbiter, unsigned requester) const {
    return reinterpret_cast<std::uint64_t*>(times_.data())[arbiter * shape_.first_sink + requester];
  }
  std::uint64_t& best_at(NodeId node, unsigned output_lane) {
    return best_[node % kBlockNodes * shape_.first_sink + output_lane];
  }

  // The lowest wins.
  std::uint64_t rank(Side side, NodeId node, unsigned lane, unsigned requester) const {
    if (policy_ == Arbiter::kLeastRecent) [[unlikely]] {
      return grant_time(arbiter(side, node, lane), requester) << 16 | requester;
    }
    return static_cast<std::uint16_t>(requester - firsts_[arbiter(side, node, lane)]);
  }

  void commit(Side side, NodeId node, unsigned lane, unsigned winner) {
    if (policy_ == Arbiter::kRoundRobin) [[likely]] {
      firsts_[arbiter(side, node, lane)] = winner + 1;
    } else if (policy_ == Arbiter::kLeastRecent) {
      grant_time(arbiter(side, node, lane), winner) = state_.clock.tick;
    }
  }

  // Among `vcs`, which count from the lane `first`. Of none, it gives 0.
  unsigned choose(const Front& head, unsigned first, unsigned vcs) const {
    if (policy_ == Arbiter::kLeastRecent) [[unlikely]] {
      return choose_by_rank(head.node, head.place.lane, first, vcs);
    }
    // Favour for another output's channels is for all of these or for none.
    const unsigned passed =
        std::min<unsigned>(firsts_[arbiter(kAtInput, head.node, head.place.lane)] - first, kMaxVcs);
    return std::countr_zero(vcs >> passed << passed | vcs << kMaxVcs) % kMaxVcs;
  }
  unsigned choose_by_rank(NodeId node, unsigned lane, unsigned first, unsigned vcs) const;

  FabricState& state_;
  const PlaneShape& shape_;
  Heads& heads_;
  Arbiter policy_;
  // By arbiter: the first requester that it favours; under least-recent, a time for each.
  std::vector<std::uint16_t> firsts_;
  ZeroedBlock times_;
  // By node of a block and output lane: the best rank that asks. All ones between cycles.
  std::vector<std::uint64_t> best_;
};

}  // namespace flitcube::sliced
