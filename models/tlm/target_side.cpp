#include "models/tlm/target_side.h"

#include <fmt/format.h>
#include <sysc/kernel/sc_dynamic_processes.h>

#include <string>
#include <utility>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

constexpr const char* kBlocked = "/flitcube/blocked";
constexpr const char* kOneAtATime =
    "a node serves one call at a time, since TlmOptions::concurrent is false";
// A short simulation would end before the timeout.
constexpr Cycle kCyclesBeforeWarning = 1000;

}  // namespace

TargetSide::TargetSide(NodeId nodes, const TlmOptions& options, Answer answer)
    : is_concurrent_(options.concurrent),
      timeout_(options.call_timeout),
      answer_(std::move(answer)),
      nodes_(nodes) {
  if (timeout_ == 0) throw InputError("the timeout of a call must be 1 cycle or more");
}

void TargetSide::attach(NodeId node, Port& port) {
  if (std::exchange(nodes_[node].port, &port) != nullptr) {
    throw InputError(fmt::format("node {} has two targets; join them with a bus", node));
  }
}

void TargetSide::expect(const std::shared_ptr<Call>& call) {
  if (is_concurrent_) return nodes_[call->target].expected[call->source].push_back(call);
  const auto server = server_of_.find(sc_core::sc_get_current_process_handle());
  if (server == server_of_.end()) return;
  nodes_[server->second->node].nested = call;
  report_circle(server->second->node);
}

void TargetSide::on_request(const std::shared_ptr<Call>& call) {
  Node& node = nodes_[call->target];
  if (!is_concurrent_) {
    node.arrived.push_back(call);
    if (!std::exchange(node.is_served, true)) serve(call->target);
    return;
  }
  // A short request can overtake a long one, but a read must see the write before it.
  Calls& expected = node.expected[call->source];
  for (; !expected.empty() && !expected.front()->request.empty(); expected.pop_front()) {
    node.arrived.push_back(expected.front());
    serve(call->target);
  }
  if (expected.empty()) node.expected.erase(call->source);
}

void TargetSide::serve(NodeId node) {
  if (!idle_servers_.empty()) {
    idle_servers_.back()->node = node;
    idle_servers_.back()->needed.notify();
    return idle_servers_.pop_back();
  }
  Server& server = servers_.emplace_back();
  server.node = node;
  const auto work = [this, &server] {
    while (true) {
      Node& served = nodes_[server.node];
      serve_next(server.node);
      if (!is_concurrent_ && !served.arrived.empty()) continue;
      served.is_served = false;
      idle_servers_.push_back(&server);
      sc_core::wait(server.needed);
    }
  };
  server_of_[sc_core::sc_spawn(work)] = &server;
}

void TargetSide::serve_next(NodeId node) {
  const std::shared_ptr<Call> call = std::move(nodes_[node].arrived.front());
  nodes_[node].arrived.pop_front();
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  const auto open = open_calls_.insert(open_calls_.end(), {call->source, node, now_});
  (*nodes_[node].port)->b_transport(call->read_request(), delay);
  open_calls_.erase(open);
  sc_core::wait(delay);
  answer_(call);
}

void TargetSide::report_circle(NodeId start) const {
  std::string circle = std::to_string(start);
  NodeId node = start;
  // The bound is for a circle that was reported before, and that this call only leads into.
  for (std::size_t step = 0; step < nodes_.size(); ++step) {
    const std::shared_ptr<Call> call = nodes_[node].nested.lock();
    if (!call || call->is_answered) return;
    node = call->target;
    circle += fmt::format(" -> {}", node);
    if (node != start) continue;
    const std::string message = fmt::format(
        "deadlock: each of these nodes' targets calls the next from inside b_transport: {}; {}",
        circle, kOneAtATime);
    SC_REPORT_ERROR(kBlocked, message.c_str());
    return;
  }
}

void TargetSide::on_cycle(bool network_is_empty) {
  ++now_;
  if (!is_concurrent_) watch_hold_ups();
  silent_cycles_ = network_is_empty && !open_calls_.empty() ? silent_cycles_ + 1 : 0;
  if (silent_cycles_ != timeout_) return;
  const std::string message = fmt::format(
      "{}, and the network has carried nothing for {}; if the wait is to end, raise "
      "TlmOptions::call_timeout",
      describe_oldest_call(), timeout_);
  SC_REPORT_ERROR(kBlocked, message.c_str());
}

void TargetSide::watch_hold_ups() {
  for (OpenCall& call : open_calls_) {
    Node& node = nodes_[call.target];
    if (node.arrived.empty()) continue;
    const bool is_error = ++call.held_up == timeout_;
    const bool is_warning =
        call.held_up == kCyclesBeforeWarning && !std::exchange(node.has_warned, true);
    if (!is_error && !is_warning) continue;
    const std::string message = fmt::format(
        "the target of node {} waits inside b_transport, and has held up a call from node {} for "
        "{} cycles; {}",
        call.target, node.arrived.front()->source, call.held_up, kOneAtATime);
    sc_core::sc_report_handler::report(is_error ? sc_core::SC_ERROR : sc_core::SC_WARNING, kBlocked,
                                       message.c_str(), __FILE__, __LINE__);
  }
}

void TargetSide::on_end() {
  if (open_calls_.empty() || std::exchange(has_ended_, true)) return;
  SC_REPORT_WARNING(kBlocked, ("the simulation has ended, but " + describe_oldest_call()).c_str());
}

std::string TargetSide::describe_oldest_call() const {
  const OpenCall& call = open_calls_.front();
  return fmt::format(
      "the target of node {} has waited inside b_transport, with a call from node {}, for {} "
      "cycles",
      call.target, call.source, now_ - call.since);
}

}  // namespace flitcube
