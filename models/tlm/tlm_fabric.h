#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <memory>
#include <systemc>
#include <vector>

#include "models/fabric/fabric.h"
#include "models/tlm/tlm_options.h"

namespace flitcube {

// A fabric inside the user's SystemC design. A read or write that enters at one node travels as
// flits to the node that its address names, leaves by that node's initiator socket, and its reply
// travels back. Any socket may stay unbound.
class TlmFabric final : public sc_core::sc_module {
 public:
  template <unsigned Bits>
  using TargetSocket = tlm_utils::simple_target_socket_tagged_optional<TlmFabric, Bits>;
  template <unsigned Bits>
  using InitiatorSocket = tlm_utils::simple_initiator_socket_optional<TlmFabric, Bits>;

  // `topology` must outlive the module. Throws InputError for what cannot be built.
  TlmFabric(const sc_core::sc_module_name& module_name, const Topology& topology,
            const Config& config = {}, const TlmOptions& options = {});
  ~TlmFabric() override;

  // Without an address map. The target sees `local` alone.
  static constexpr std::uint64_t address(NodeId node, std::uint32_t local) {
    return std::uint64_t{node} << 32 | local;
  }

  // During elaboration: a socket of any width for one more initiator on `node`.
  template <unsigned Bits>
  TargetSocket<Bits>& add_target_socket(NodeId node) {
    auto& socket = add_socket<TargetSocket<Bits>>(node);
    listen(node, socket);
    return socket;
  }

  // Likewise for the one target of `node`, in place of initiator_socket[node].
  template <unsigned Bits>
  InitiatorSocket<Bits>& add_initiator_socket(NodeId node) {
    auto& socket = add_socket<InitiatorSocket<Bits>>(node);
    add_exit(node, socket);
    return socket;
  }

  // For its counters.
  const Fabric& fabric() const;

  // Each rising edge is one cycle.
  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_vector<TargetSocket<32>> target_socket;
  sc_core::sc_vector<InitiatorSocket<32>> initiator_socket;

 private:
  struct Parts;

  // A socket can be made only while its module is.
  template <typename Socket>
  struct Holder final : sc_core::sc_module {
    explicit Holder(const sc_core::sc_module_name& module_name) : sc_module(module_name) {}
    Socket socket{"socket"};
  };

  template <typename Socket>
  Socket& add_socket(NodeId node) {
    auto holder = std::make_unique<Holder<Socket>>(holder_name(node));
    Socket& socket = holder->socket;
    holders_.push_back(std::move(holder));
    return socket;
  }

  template <typename Socket>
  void listen(NodeId node, Socket& socket) {
    const int entry = add_entry(node, *socket.operator->());
    socket.register_b_transport(this, &TlmFabric::b_transport, entry);
    socket.register_transport_dbg(this, &TlmFabric::transport_dbg, entry);
    // Otherwise the socket turns the call into a blocking one.
    if (is_concurrent_) socket.register_nb_transport_fw(this, &TlmFabric::nb_transport_fw, entry);
  }

  // Throws InputError if there is no such node.
  const char* holder_name(NodeId node) const;
  int add_entry(NodeId node, tlm::tlm_bw_transport_if<>& initiator);
  void add_exit(NodeId node, sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>& port);

  void b_transport(int entry, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum nb_transport_fw(int entry, tlm::tlm_generic_payload& payload,
                                     tlm::tlm_phase& phase, sc_core::sc_time& delay);
  unsigned transport_dbg(int entry, tlm::tlm_generic_payload& payload);

  using SC_CURRENT_USER_MODULE = TlmFabric;
  void on_clock();
  void end_of_elaboration() override;
  void end_of_simulation() override;

  bool is_concurrent_;
  std::vector<std::unique_ptr<sc_core::sc_module>> holders_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace flitcube
