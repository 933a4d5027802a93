#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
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
  void on_cycle(bool network_is_empty);
  // Warns, once, if a target has not returned from a call.
  void on_end();

 private:
  using Calls = std::deque<std::shared_ptr<Call>>;

  struct Node {
    Port* port = nullptr;
    Calls arrived;
    // For concurrent calls: those not yet passed on, by source.
    std::map<NodeId, Calls> expected;

    // The rest is for calls that are served one at a time.
    bool is_served = false;
    // The last call that the target made from inside b_transport.
    std::weak_ptr<Call> nested;
    bool has_warned = false;
  };

  // A thread that calls targets. Making one costs more than a call does, so they are kept.
  struct Server {
    NodeId node = 0;
    sc_core::sc_event needed;
  };

  // A call from which its target has not returned.
  struct OpenCall {
    NodeId source = 0;
    NodeId target = 0;
    Cycle since = 0;
    // For how long it has kept another from the target.
    Cycle held_up = 0;
  };

  void serve(NodeId node);
  void serve_next(NodeId node);
  void report_circle(NodeId start) const;
  void watch_hold_ups();
  std::string describe_oldest_call() const;

  bool is_concurrent_;
  Cycle timeout_;
  Answer answer_;
  std::vector<Node> nodes_;
  std::deque<Server> servers_;
  std::vector<Server*> idle_servers_;
  std::map<sc_core::sc_process_handle, const Server*> server_of_;
  // The oldest first.
  std::list<OpenCall> open_calls_;
  Cycle now_ = 0;
  // In a row, with an open call and an empty network.
  Cycle silent_cycles_ = 0;
  bool has_ended_ = false;
};

}  // namespace flitcube
