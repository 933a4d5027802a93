#include "models/tlm/initiator_side.h"

#include <sysc/kernel/sc_dynamic_processes.h>

namespace flitcube {

tlm::tlm_sync_enum InitiatorSide::nb_transport_fw(tlm::tlm_generic_payload& payload,
                                                  const tlm::tlm_phase& phase,
                                                  const sc_core::sc_time& delay) {
  if (phase == tlm::END_RESP) {
    response_ended_.notify(delay);
    return tlm::TLM_COMPLETED;
  }
  // Any other phase is an ignorable one.
  if (phase == tlm::BEGIN_REQ) {
    if (payload.has_mm()) payload.acquire();
    sc_core::sc_spawn([this, &payload, delay, is_counted = payload.has_mm()] {
      carry(payload, delay);
      if (is_counted) payload.release();
    });
  }
  return tlm::TLM_ACCEPTED;
}

void InitiatorSide::carry(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay) {
  sc_core::sc_time left = delay;
  bridge_.transport(node_, payload, left, [&] {
    tlm::tlm_phase phase = tlm::END_REQ;
    sc_core::sc_time at_once;
    initiator_.nb_transport_bw(payload, phase, at_once);
  });
  if (left != sc_core::SC_ZERO_TIME) sc_core::wait(left);
  respond(payload);
}

void InitiatorSide::respond(tlm::tlm_generic_payload& payload) {
  while (is_responding_) sc_core::wait(may_respond_);
  is_responding_ = true;
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  if (initiator_.nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED) {
    sc_core::wait(response_ended_);
  } else {
    sc_core::wait(delay);
  }
  is_responding_ = false;
  may_respond_.notify();
}

}  // namespace flitcube
