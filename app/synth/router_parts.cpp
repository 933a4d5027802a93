#include "app/synth/router_parts.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace flitcube {
namespace {

enum Part : std::uint8_t {
  kStoredBit,
  kReadBit,
  kSlot,
  kBuffer,
  kCounterBit,
  kShiftedBit,
  kCrossbarBit,
  kCrosspoint,
  kRegisterBit,
  kFixedRequester,
  kRoundRobinRequester,
  kRankedPair,
  kAllocatorRequest,
  kSelectedBit,
  kPickedVc,
  kReservation,
  kComparedBit,
  kRankedRequest,
  kCopier,
  kAdaptiveBit,
  kParts,
};

// Of a counter from 0 to `most`.
double bits_for(unsigned most) { return std::bit_width(most); }

// Its members pair with the modules of rtl/. What no input can reach is not built, and not counted.
class PartCount {
 public:
  PartCount(const RouterConfig& router, unsigned links) : router_(router), links_(links) {
    count_buffers();
    count_route_stages();
    count_outputs();
    count_allocators();
    count_mechanisms();
  }

  std::vector<double> counts = std::vector<double>(kParts);

 private:
  void count_buffers() {
    const double depth = router_.buffer_flits;
    counts[kBuffer] += buffers_;
    counts[kSlot] += buffers_ * depth;
    counts[kStoredBit] += buffers_ * depth * word_bits_;
    counts[kReadBit] += buffers_ * (depth - 1) * word_bits_;
    // Its count and two pointers, and the credits of an output's virtual channel.
    counts[kCounterBit] += buffers_ * 2 * (count_bits_ + bits_for(router_.buffer_flits - 1));
  }

  void count_route_stages() {
    const bool needs_empty = router_.vc_release == VcRelease::kCredit;
    const bool needs_room = router_.buffers_whole_packets() && !needs_empty;
    // What a route stage reads of each virtual channel of each way.
    double bits = needs_room ? 2 + count_bits_ : 3;
    if (router_.vcs > 1 && !claims_) ++bits;
    if (router_.heads_reserve_vcs()) ++bits;
    if (router_.switching == Switching::kCircuit) ++bits;
    counts[kSelectedBit] += choosers_ * ways_ * vcs_ * bits;
    counts[kShiftedBit] += buffers_ * flit_bits_;
    if (router_.vcs > 1) counts[kPickedVc] += buffers_ * vcs_;
    if (router_.heads_reserve_vcs()) counts[kReservation] += buffers_ * vcs_;
    if (needs_room) counts[kComparedBit] += buffers_ * vcs_ * count_bits_;
    if (router_.switching == Switching::kStoreAndForward) {
      counts[kComparedBit] += buffers_ * count_bits_;
    }
    const unsigned allocating = router_.vc_allocator == VcAllocator::kSeparate ? 1 : 0;
    if (router_.head_cycles > allocating) {
      counts[kCounterBit] += buffers_ * bits_for(router_.head_cycles - allocating);
    }
  }

  void count_outputs() {
    for_each_side([&](double outputs, double inputs) {
      const double inlets = inputs * inlets_each_;
      if (inlets > 1) counts[kCrossbarBit] += outputs * inlets * word_bits_;
      counts[kCrosspoint] += outputs * inlets;
      if (router_.stages > 1 && inlets > 1) counts[kRegisterBit] += outputs * inlets;
      if (!router_.shares_crossbar_inputs()) count_arbiters(outputs, inlets);
    });
    if (inlets_each_ < all_vcs_) counts[kCrossbarBit] += buffers_ * word_bits_;
    // With more than one stage, the first is before the crossbar.
    const double stages = router_.stages;
    const double words = router_.stages > 1 ? inlets_each_ + stages - 1 : 1;
    const double control_bits = stages * (2 + bits_for(router_.all_vcs() - 1)) - 1;
    counts[kRegisterBit] += channels_ * (words * word_bits_ + control_bits);
  }

  void count_allocators() {
    if (claims_) {
      for_each_side([&](double ends, double others) {
        count_arbiters(2 * ends * all_vcs_, others * vcs_);
        counts[kAllocatorRequest] += ends * all_vcs_ * others * vcs_;
      });
    }
    if (!router_.shares_crossbar_inputs()) return;
    for_each_side([&](double ends, double others) {
      count_arbiters(ends, others * inlets_each_);
      count_arbiters(ends * inlets_each_, others);
      counts[kAllocatorRequest] += ends * all_vcs_ * others;
    });
    count_arbiters(channels_ * inlets_each_, all_vcs_ / inlets_each_);
  }

  void count_mechanisms() {
    if (router_.ranks_vnets()) {
      counts[kRankedRequest] += choosers_ * ways_ + buffers_ - choosers_;
      counts[kCounterBit] += (buffers_ - channels_ * vcs_) * bits_for(router_.starvation_limit);
    }
    if (router_.multicast && router_.ports != Ports::kNone) counts[kCopier] += choosers_;
    const unsigned hop_bits = router_.packet_format(links_).count_bits();
    if (router_.adapts() && hop_bits > 0) {
      counts[kAdaptiveBit] += (choosers_ * links_ + buffers_ - choosers_) * (hop_bits + vcs_);
    }
  }

  void count_arbiters(double arbiters, double requesters) {
    if (requesters <= 1) return;
    if (router_.arbiter == Arbiter::kLeastRecent) {
      counts[kRankedPair] += arbiters * requesters * (requesters - 1) / 2;
    } else {
      const bool is_fixed = router_.arbiter == Arbiter::kFixed;
      counts[is_fixed ? kFixedRequester : kRoundRobinRequester] += arbiters * (requesters - 1);
    }
  }

  // Calls `visit(channels, reach)`: so many inputs each reach so many outputs, and the other way
  // round. A local channel of an all-port router reaches its own link alone.
  template <typename Visit>
  void for_each_side(Visit visit) const {
    visit(choosers_ / all_vcs_, ways_);
    if (router_.ports == Ports::kAll) visit(links_, 1);
  }

  const RouterConfig& router_;
  unsigned links_;
  bool claims_ = router_.vc_allocator != VcAllocator::kCombined;
  double vcs_ = router_.vcs;
  double all_vcs_ = router_.all_vcs();
  double channels_ = links_ + router_.local_channels(links_);
  double buffers_ = channels_ * all_vcs_;
  // The buffers whose heads choose among several ways.
  double choosers_ = router_.ports == Ports::kAll ? links_ * all_vcs_ : buffers_;
  double ways_ = router_.ports == Ports::kNone ? links_ : links_ + 1;
  double inlets_each_ = router_.shares_crossbar_inputs()
                            ? std::min(router_.input_speedup, router_.all_vcs())
                            : router_.all_vcs();
  double count_bits_ = bits_for(router_.buffer_flits);
  double flit_bits_ = 8.0 * router_.flit_bytes;
  double word_bits_ = flit_bits_ + 1 + (router_.buffers_whole_packets() ? count_bits_ : 0);
};

}  // namespace

std::vector<double> count_parts(const RouterConfig& router, unsigned links) {
  return PartCount(router, links).counts;
}

}  // namespace flitcube
