#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <systemc>
#include <tlm>

#include "models/fabric/fabric.h"
#include "models/tlm/address_map.h"
#include "models/tlm/courier.h"
#include "models/tlm/target_side.h"
#include "models/tlm/tlm_options.h"

namespace flitcube {

// Carries transactions over a fabric, whatever sockets they came by.
class TlmBridge {
 public:
  TlmBridge(const Topology& topology, const Config& config, const TlmOptions& options);

  const Fabric& fabric() const { return fabric_; }
  TargetSide& targets() { return targets_; }

  // In a thread: waits for `delay`, and then for the reply. `on_left` is called in that thread once
  // the request has left its node. What is refused returns at once, and leaves `delay` as it is.
  void transport(NodeId source, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay,
                 const std::function<void()>& on_left = {});
  unsigned transport_dbg(tlm::tlm_generic_payload& payload);

  // One cycle.
  void step();

 private:
  struct Posted {
    sc_core::sc_time time;
    Courier::Message message;
  };

  std::optional<AddressMap::Place> served_place(std::uint64_t address) const;
  void post_request(const std::shared_ptr<Call>& call, std::uint32_t local_address);
  void post_reply(const std::shared_ptr<Call>& call);

  AddressMap map_;
  TargetSide targets_;
  Fabric fabric_;
  Courier courier_{fabric_};
  // Due to be woken while the fabric is empty, so that it counts idle cycles too.
  Workload clock_keeper_;
  std::deque<Posted> posted_;
  bool has_failed_ = false;
};

}  // namespace flitcube
