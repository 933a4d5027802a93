#include "models/rtl/lockstep_router.h"

#include "models/rtl/output_difference.h"

namespace flitcube {

LockstepRouter::LockstepRouter(const sc_core::sc_module_name& module_name,

                               const RtlLibrary& library)
    : RouterPins(module_name, library.channels()),
      link_ports_(library.link_ports),
      model_("model", library.config, link_ports_, RouterModule::Overflows::kLeftToChecker),
      rtl_("rtl", library),
      rtl_flits_("rtl_flits", library.channels()),
      rtl_credits_("rtl_credits", library.channels()) {
  for (RouterPins* router : std::initializer_list<RouterPins*>{&model_, &rtl_}) {
    router->clk_i(clk_i);
    router->rst_ni(rst_ni);
    router->flit_i.bind(flit_i);
    router->credit_i.bind(credit_i);
  }
  model_.flit_o.bind(flit_o);
  model_.credit_o.bind(credit_o);
  rtl_.flit_o.bind(rtl_flits_);
  rtl_.credit_o.bind(rtl_credits_);
}

std::optional<Mismatch> LockstepRouter::difference() const {
  for (unsigned channel = 0; channel < flit_o.size(); ++channel) {
    auto mismatch =
        output_difference(channel, link_ports_, {flit_o[channel].read(), credit_o[channel].read()},
                          {rtl_flits_[channel].read(), rtl_credits_[channel].read()});
    if (mismatch) return mismatch;
  }
  return std::nullopt;
}

}  // namespace flitcube
