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
    "a node serves one call at a time unless TlmOptions::concurrent is set";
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
  if (is_concurrent_) return;
  const auto serve_all = [this, node] {
    while (true) {
      while (nodes_[node].arrived.empty()) sc_core::wait(nodes_[node].filled);
      serve_next(node);
    }
  };
  servers_[sc_core::sc_spawn(serve_all)] = node;
}

void TargetSide::expect(const std::shared_ptr<Call>& call) {
  if (is_concurrent_) return nodes_[call->target].expected[call->source].push_back(call);
  const auto server = servers_.find(sc_core::sc_get_current_process_handle());
  if (server == servers_.end()) return;
  nodes_[server->second].nested = call;
  report_circle(server->second);
}

void TargetSide::on_request(const std::shared_ptr<Call>& call) {
  Node& node = nodes_[call->target];
  if (!is_concurrent_) {
    node.arrived.push_back(call);
    return node.filled.notify();
  }
  // A short request can overtake a long one, but a read must see the write before it.
  Calls& expected = node.expected[call->source];
  for (; !expected.empty() && !expected.front()->request.empty(); expected.pop_front()) {
    node.arrived.push_back(expected.front());
    sc_core::sc_spawn([this, target = call->target] { serve_next(target); });
  }
  if (expected.empty()) node.expected.erase(call->source);
}

void TargetSide::serve_next(NodeId node) {
  const std::shared_ptr<Call> call = std::move(nodes_[node].arrived.front());
  nodes_[node].arrived.pop_front();
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  if (!is_concurrent_) held_[node] = 0;
  (*nodes_[node].port)->b_transport(call->read_request(), delay);
  held_.erase(node);
  sc_core::wait(delay);
  answer_(call);
}

void TargetSide::report_circle(NodeId start) const {
  std::string circle = std::to_string(start);
  NodeId node = start;
  // The bound is for a circle that was reported before, and that this call only leads into.
  for (std::size_t step = 0; step < servers_.size(); ++step) {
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

void TargetSide::on_cycle() {
  for (auto& [number, cycles] : held_) {
    Node& node = nodes_[number];
    if (node.arrived.empty()) continue;
    const bool is_error = ++cycles == timeout_;
    const bool is_warning = cycles == kCyclesBeforeWarning && !std::exchange(node.has_warned, true);
    if (!is_error && !is_warning) continue;
    const std::string message = fmt::format(
        "the target of node {} waits inside b_transport, and has held up a call from node {} for "
        "{} cycles; {}",
        NodeId{number}, node.arrived.front()->source, Cycle{cycles}, kOneAtATime);
    sc_core::sc_report_handler::report(is_error ? sc_core::SC_ERROR : sc_core::SC_WARNING, kBlocked,
                                       message.c_str(), __FILE__, __LINE__);
  }
}

}  // namespace flitcube
