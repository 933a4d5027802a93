#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <memory>
#include <systemc>

#include "models/fabric/fabric.h"

namespace flitcube {

// A fabric inside the user's SystemC design. A read or write that enters at one node travels as
// flits to the node that its address names, leaves by that node's initiator socket, and its reply
// travels back. Any socket may stay unbound.
class TlmFabric final : public sc_core::sc_module {
  class Bridge;

 public:
  // `topology` must outlive the module. Throws InputError unless the engine is `fast`.
  TlmFabric(const sc_core::sc_module_name& module_name, const Topology& topology,
            const Config& config = {});
  ~TlmFabric() override;

  // The target sees `local` alone.
  static constexpr std::uint64_t address(NodeId node, std::uint32_t local) {
    return std::uint64_t{node} << 32 | local;
  }

  // For its counters.
  const Fabric& fabric() const;

  // Each rising edge is one cycle.
  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_vector<tlm_utils::simple_target_socket_tagged_optional<Bridge>> target_socket;
  sc_core::sc_vector<tlm_utils::simple_initiator_socket_optional<Bridge>> initiator_socket;

 private:
  SC_HAS_PROCESS(TlmFabric);
  void on_clock();
  void end_of_elaboration() override;

  std::unique_ptr<Bridge> bridge_;
};

}  // namespace flitcube
