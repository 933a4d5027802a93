#pragma once

#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>

#include "models/tlm/courier.h"

namespace flitcube {

// How many addresses a transaction touches: fewer than its bytes if it streams.
unsigned addresses_of(const tlm::tlm_generic_payload& payload);
bool has_extensions(tlm::tlm_generic_payload& payload);
// TLM_OK_RESPONSE if a request can describe the transaction.
tlm::tlm_response_status check_attributes(const tlm::tlm_generic_payload& payload);

// One transaction, shared by its two ends so that either may be killed. The target gets a payload
// that is made from the bytes which crossed the network, and borrows the initiator's extensions.
class Call final : public std::enable_shared_from_this<Call>, private tlm::tlm_mm_interface {
 public:
  Call(NodeId its_source, NodeId its_target, tlm::tlm_generic_payload& original)
      : source(its_source), target(its_target), original_(&original) {}

  // The four steps, in their order: at the initiator, twice at the target, and at the initiator.
  Courier::Bytes write_request(std::uint32_t local_address) const;
  tlm::tlm_generic_payload& read_request();
  Courier::Bytes write_reply();
  void read_reply();

  // The initiator's payload is touched no more.
  void leave_initiator();

  const NodeId source;
  const NodeId target;
  // Each is empty until it has arrived.
  Courier::Bytes request;
  Courier::Bytes reply;
  bool has_left = false;
  bool is_answered = false;
  // The request has left, or the reply has arrived.
  sc_core::sc_event progressed;

 private:
  void free(tlm::tlm_generic_payload* payload) override;

  tlm::tlm_generic_payload* original_;
  tlm::tlm_generic_payload copy_;
  Courier::Bytes read_data_;
  Courier::Bytes byte_enables_;
  // While the target holds a reference to the copy.
  std::shared_ptr<Call> self_;
};

}  // namespace flitcube
