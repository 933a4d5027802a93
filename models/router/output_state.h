#pragma once

#include <array>
#include <cstdint>

#include "models/config/config.h"
#include "models/router/credit_counter.h"
#include "models/router/wires.h"

namespace flitcube {

// Which virtual channels of one output are held by a packet, and the credits of each.
class OutputState {
 public:
  explicit OutputState(const RouterConfig& config) : vcs_(config.all_vcs()) {
    counters_.fill(CreditCounter(config.buffer_flits));
  }

  unsigned vcs() const { return vcs_; }
  bool is_held(unsigned vc) const { return has_vc(held_, vc); }
  const CreditCounter& counter(unsigned vc) const { return counters_[vc]; }

  // An allocator has given it to a head that has yet to leave.
  void claim(unsigned vc) {
    invariant(!is_held(vc), "a virtual channel has one holder");
    held_ |= vc_bit(vc);
  }

  // A flit is granted. One that is not `valid` is a spent header, which takes no credit.
  void commit(const FlitWires& flit) {
    held_ = flit.tail ? held_ & ~vc_bit(flit.vc) : held_ | vc_bit(flit.vc);
    if (flit.valid) counters_[flit.vc].spend();
  }

  // Returns false if a credit was not due. That one is not counted.
  bool take_credits(VcMask credits) {
    bool all_due = true;
    for (unsigned vc = 0; credits != 0 && vc < vcs(); ++vc) {
      if (!has_vc(credits, vc)) continue;
      if (counters_[vc].has_all()) {
        all_due = false;
      } else {
        counters_[vc].refund();
      }
    }
    return all_due;
  }

 private:
  VcMask held_ = 0;
  std::uint16_t vcs_;
  std::array<CreditCounter, kMaxVcs> counters_;
};

}  // namespace flitcube
