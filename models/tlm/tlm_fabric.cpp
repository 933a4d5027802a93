#include "models/tlm/tlm_fabric.h"

#include <fmt/format.h>

#include <deque>
#include <iostream>
#include <utility>

#include "models/tlm/bridge.h"
#include "models/tlm/initiator_side.h"
#include "sw/base/input_error.h"

namespace flitcube {

struct TlmFabric::Parts {
  Parts(const Topology& topology, const Config& config, const TlmOptions& options)
      : bridge(topology, config, options) {}

  TlmBridge bridge;
  std::deque<InitiatorSide> entries;
  std::vector<std::pair<NodeId, TargetSide::Port*>> exits;
};

TlmFabric::TlmFabric(const sc_core::sc_module_name& module_name, const Topology& topology,
                     const Config& config, const TlmOptions& options)
    : sc_module(module_name),
      target_socket("target_socket", topology.endpoint_count()),
      initiator_socket("initiator_socket", topology.endpoint_count()),
      is_concurrent_(options.concurrent),
      parts_(std::make_unique<Parts>(topology, config, options)) {
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) {
    listen(node, target_socket[node]);
    add_exit(node, initiator_socket[node]);
  }
  SC_METHOD(on_clock);
  sensitive << clk_i.pos();
  dont_initialize();
}

// Only sc_stop() leads to end_of_simulation().
TlmFabric::~TlmFabric() {
  try {
    end_of_simulation();
  } catch (const sc_core::sc_report& report) {
    // The user has warnings thrown, which a destructor cannot.
    std::cerr << report.what() << '\n';
  }
}

const Fabric& TlmFabric::fabric() const { return parts_->bridge.fabric(); }

const char* TlmFabric::holder_name(NodeId node) const {
  if (node >= target_socket.size()) {
    throw InputError(fmt::format("the network has no node {}", node));
  }
  return sc_core::sc_gen_unique_name(fmt::format("{}_node{}", basename(), node).c_str());
}

int TlmFabric::add_entry(NodeId node, tlm::tlm_bw_transport_if<>& initiator) {
  parts_->entries.emplace_back(parts_->bridge, node, initiator);
  return static_cast<int>(parts_->entries.size() - 1);
}

void TlmFabric::add_exit(NodeId node, TargetSide::Port& port) {
  parts_->exits.emplace_back(node, &port);
}

void TlmFabric::b_transport(int entry, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  parts_->entries[entry].b_transport(payload, delay);
}

tlm::tlm_sync_enum TlmFabric::nb_transport_fw(int entry, tlm::tlm_generic_payload& payload,
                                              tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  return parts_->entries[entry].nb_transport_fw(payload, phase, delay);
}

unsigned TlmFabric::transport_dbg(int /*entry*/, tlm::tlm_generic_payload& payload) {
  return parts_->bridge.transport_dbg(payload);
}

void TlmFabric::on_clock() { parts_->bridge.step(); }

void TlmFabric::end_of_elaboration() {
  for (const auto& [node, port] : parts_->exits) {
    if (port->size() != 0) parts_->bridge.targets().attach(node, *port);
  }
}

void TlmFabric::end_of_simulation() { parts_->bridge.targets().on_end(); }

}  // namespace flitcube
