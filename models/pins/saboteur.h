#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "models/fabric/fabric_options.h"
#include "models/router/wires.h"

namespace flitcube {

// Plants a fault on a link, so that a test can see a checker fail. Call each way once a cycle.
class Saboteur {
 public:
  explicit Saboteur(std::optional<Fault> fault) : fault_(fault) {}

  FlitWires forward(FlitWires flit) {
    // After a duplicate the flits run a cycle late, until an empty cycle makes up for it.
    if (late_.valid) return std::exchange(late_, flit);
    if (!flit.valid || !strikes(false)) return flit;
    if (fault_->kind == Fault::Kind::kCorruptFlit) flit.data[0] ^= 1;
    if (fault_->kind == Fault::Kind::kDuplicateFlit) late_ = flit;
    return fault_->kind == Fault::Kind::kDropFlit ? FlitWires{} : flit;
  }

  CreditWires back(CreditWires wires) {
    if (wires.credit != 0 && strikes(true)) wires.credit = 0;
    return wires;
  }

 private:
  bool strikes(bool credit) {
    return fault_ && credit == (fault_->kind == Fault::Kind::kLoseCredit) &&
           passed_++ == fault_->index;
  }

  std::optional<Fault> fault_;
  std::uint64_t passed_ = 0;
  FlitWires late_;
};

}  // namespace flitcube
