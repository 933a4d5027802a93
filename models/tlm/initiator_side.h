#pragma once

#include <systemc>
#include <tlm>

#include "models/tlm/bridge.h"

namespace flitcube {

// The fabric's end of one initiator's socket, with the four phases of the base protocol.
class InitiatorSide {
 public:
  InitiatorSide(TlmBridge& bridge, NodeId node, tlm::tlm_bw_transport_if<>& initiator)
      : bridge_(bridge), node_(node), initiator_(initiator) {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    bridge_.transport(node_, payload, delay);
  }
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& phase,
                                     const sc_core::sc_time& delay);

 private:
  void carry(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay);
  void respond(tlm::tlm_generic_payload& payload);

  TlmBridge& bridge_;
  NodeId node_;
  tlm::tlm_bw_transport_if<>& initiator_;
  // From BEGIN_RESP to END_RESP, when no other response may begin.
  bool is_responding_ = false;
  sc_core::sc_event response_ended_;
  sc_core::sc_event may_respond_;
};

}  // namespace flitcube
