#include "models/pins/link_module.h"

namespace flitcube {
namespace {

template <typename T>
T shift_out(std::deque<T>& line) {
  const T oldest = line.front();
  line.pop_front();
  return oldest;
}

}  // namespace

LinkModule::LinkModule(const sc_core::sc_module_name& module_name, const LinkConfig& config,
                       std::optional<Fault> fault)
    : sc_module(module_name),
      registers_(config.cycles - 1),
      flits_(registers_),
      credits_(registers_ + config.credit_delay),
      acks_(registers_),
      fault_(fault) {
  SC_METHOD(on_clock);
  sensitive << clk_i.neg();
  dont_initialize();
}

void LinkModule::on_clock() {
  accept(flit_i.read());
  flit_o.write(shift_out(flits_));

  const CreditWires& back = credit_i.read();
  credits_.push_back(back.credit != 0 && strikes(true) ? 0 : back.credit);
  acks_.push_back(back.ack);
  credit_o.write({.credit = shift_out(credits_), .ack = shift_out(acks_)});
}

void LinkModule::accept(FlitWires flit) {
  // After a duplicate the line is one too long, until an empty cycle makes up for it.
  if (!flit.valid && flits_.size() > registers_) return;
  if (flit.valid && strikes(false)) {
    if (fault_->kind == Fault::Kind::kCorruptFlit) flit.data[0] ^= 1;
    if (fault_->kind == Fault::Kind::kDropFlit) flit = {};
    if (fault_->kind == Fault::Kind::kDuplicateFlit) flits_.push_back(flit);
  }
  flits_.push_back(flit);
}

bool LinkModule::strikes(bool credit) {
  return fault_ && credit == (fault_->kind == Fault::Kind::kLoseCredit) &&
         passed_++ == fault_->index;
}

}  // namespace flitcube
