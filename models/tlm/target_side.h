#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/tlm/call.h"
#include "models/tlm/tlm_options.h"

namespace flitcube {

// Gives the requests that have arrived to their nodes' targets, and reports those that never will
// be served.
class TargetSide {
 public:
  using Port = sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>;
  using Answer = std::function<void(const std::shared_ptr<Call>&)>;

  // `answer` is called when a target is through with a call.
  TargetSide(NodeId nodes, const TlmOptions& options, Answer answer);

  // At the end of elaboration. Throws InputError if the node has a target already.
  void attach(NodeId node, Port& port);
  // Null if the node has no target.
  Port* port(NodeId node) const { return nodes_[node].port; }

  // In the caller's thread, as the request is posted.
  void expect(const std::shared_ptr<Call>& call);
  void on_request(const std::shared_ptr<Call>& call);
  void on_cycle();

 private:
  using Calls = std::deque<std::shared_ptr<Call>>;

  struct Node {
    Port* port = nullptr;
    Calls arrived;
    // For concurrent calls: those not yet passed on, by source.
    std::map<NodeId, Calls> expected;

    // The rest is for calls that are served one at a time.
    sc_core::sc_event filled;
    // The last call that the target made from inside b_transport.
    std::weak_ptr<Call> nested;
    bool has_warned = false;
  };

  void serve_next(NodeId node);
  void report_circle(NodeId start) const;

  bool is_concurrent_;
  Cycle timeout_;
  Answer answer_;
  std::vector<Node> nodes_;
  std::map<sc_core::sc_process_handle, NodeId> servers_;
  // The nodes whose one thread is inside its target, and for how long that has held a call up.
  std::map<NodeId, Cycle> held_;
};

}  // namespace flitcube
