#include "python/native/handles.h"

#include <fmt/format.h>
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/arguments.h"
#include "app/cli/outcome.h"
#include "app/synth/rtl_options.h"
#include "app/workloads/common_options.h"
#include "python/native/call.h"
#include "python/native/functions.h"
#include "tb/workloads/send/stepped_fabric.h"

namespace flitcube::python {
namespace {

namespace py = pybind11;
using Words = std::vector<std::string>;

struct HandleArguments {
  std::optional<std::string> routing;

  void declare(Options& options) { add_routing_option(options, routing, "How routes are chosen"); }
};

// The outcome's text is the policy's name.
Outcome choose_routing(const HandleArguments& arguments, Invocation& invocation) {
  return {.text = invocation.routing(arguments.routing)};
}

// The network and the settings that some options come to.
struct Opened {
  Opened(const Words& arguments, const OwnFunctions& functions)
      : bound(parse_arguments(handle_command(), arguments)), invocation(*bound.shared) {
    invocation.functions = functions;
    check_rtl_options(invocation.fabric);
    routing = bound.run(invocation).text;
    invocation.functions = {};
  }

  BoundCommand bound;
  Invocation invocation;
  std::string routing;
};

// Python's own message for a number that fits no C++ type would not say so.
std::uint64_t within(std::int64_t value, const char* name, std::uint64_t most) {
  if (value >= 0 && static_cast<std::uint64_t>(value) <= most) return value;
  throw InputError(fmt::format("{} is {}; it must be from 0 to {}", name, value, most));
}

class NetworkHandle {
 public:
  NetworkHandle(const Words& arguments, const py::dict& functions) {
    caller_.run([&, own = own_functions(functions)] {
      const Opened opened(arguments, own);
      network_ = opened.invocation.routed_topology(opened.routing);
    });
  }

  const Topology& network() const { return *network_; }

  std::vector<NodeId> route(std::int64_t source, std::int64_t target) const {
    const NodeId from = within(source, "source", network_->endpoint_count() - 1);
    const NodeId to = within(target, "target", network_->endpoint_count() - 1);
    return network_->nodes_on(from, network_->route(from, to));
  }

  std::vector<NodeId> neighbors(std::int64_t number) const {
    const NodeId node = within(number, "node", network_->node_count() - 1);
    std::vector<NodeId> far;
    for (unsigned port = 0; port < network_->port_count(); ++port) {
      if (const auto end = network_->reverse({node, static_cast<Port>(port)}))
        far.push_back(end->node);
    }
    return far;
  }

  std::vector<std::pair<NodeId, NodeId>> links() const {
    std::vector<std::pair<NodeId, NodeId>> all;
    for (NodeId node = 0; node < network_->node_count(); ++node) {
      for (const NodeId far : neighbors(node)) {
        if (node < far) all.emplace_back(node, far);
      }
    }
    return all;
  }

 private:
  Caller caller_;
  std::unique_ptr<Topology> network_;
};

class FabricHandle {
 public:
  FabricHandle(const Words& arguments, const py::dict& functions) {
    caller_.run([&, own = own_functions(functions)] {
      const Opened opened(arguments, own);
      const Invocation& given = opened.invocation;
      needs_systemc_ = given.config.engine != Engine::kFast;
      const auto alone = enter();
      fabric_.emplace(
          Experiment{given.network(), given.config, given.fabric, opened.routing, given.route_memo},
          caller_);
    });
  }
  FabricHandle(const FabricHandle&) = delete;
  ~FabricHandle() {
    if (!needs_systemc_) return;
    const py::gil_scoped_release unlocked;
    const auto alone = Caller::await_systemc();
    fabric_.reset();
  }

  // The interpreter's lock keeps other threads out, but for the time of advance().
  SteppedFabric& fabric() {
    if (is_advancing_) throw std::runtime_error("the fabric is advancing on another thread");
    return fabric_.value();
  }

  std::uint64_t send(std::int64_t source, std::int64_t target, std::int64_t bytes,
                     std::int64_t vnet) {
    return fabric().send(within(source, "source", kMaxNodes), within(target, "target", kMaxNodes),
                         within(bytes, "bytes", kMaxImageBytes),
                         within(vnet, "vnet", kMaxVnets - 1));
  }

  std::vector<ArrivedMessage> advance(std::optional<std::int64_t> cycles) {
    SteppedFabric& own = fabric();
    const std::optional<Cycle> span =
        cycles ? std::optional(within(*cycles, "cycles", kMaxCycle)) : std::nullopt;
    const std::unique_ptr<bool, void (*)(bool*)> busy(&(is_advancing_ = true),
                                                      [](bool* flag) { *flag = false; });
    caller_.run([&] {
      const auto alone = enter();
      own.advance(span);
    });
    return own.take_arrivals();
  }

 private:
  std::unique_lock<std::recursive_timed_mutex> enter() const {
    return needs_systemc_ ? caller_.enter_systemc()
                          : std::unique_lock<std::recursive_timed_mutex>();
  }

  Caller caller_;
  bool needs_systemc_ = false;
  bool is_advancing_ = false;
  std::optional<SteppedFabric> fabric_;
};

py::dict counters_of(FabricHandle& handle) {
  using namespace py::literals;
  const Counters counters = handle.fabric().counters();
  return py::dict("flit_hops"_a = counters.flit_hops, "blocked_cycles"_a = counters.blocked_cycles,
                  "credit_wait_cycles"_a = counters.credit_wait_cycles,
                  "injection_wait_cycles"_a = counters.injection_wait_cycles);
}

}  // namespace

Command handle_command() {
  return {.name = "Fabric",
          .declare = with_options<HandleArguments, choose_routing>,
          .abilities = {.reads_rtl = true}};
}

void bind_handles(py::module_& module) {
  py::class_<NetworkHandle>(module, "Network")
      .def(py::init<const Words&, const py::dict&>())
      .def_property_readonly(
          "nodes", [](const NetworkHandle& own) { return own.network().node_count(); },
          "How many endpoints and switches there are.")
      .def_property_readonly(
          "endpoints", [](const NetworkHandle& own) { return own.network().endpoint_count(); },
          "How many nodes can send. They are those from 0 on.")
      .def("route", &NetworkHandle::route, py::arg("source"), py::arg("target"),
           "The nodes that a packet visits, both ends included.")
      .def("neighbors", &NetworkHandle::neighbors, py::arg("node"),
           "The far end of each of its links.")
      .def("links", &NetworkHandle::links, "Each link once, as its two nodes.");

  py::class_<ArrivedMessage>(module, "Delivery", "A message that has arrived whole.")
      .def_readonly("id", &ArrivedMessage::id, "As Fabric.send() gave it.")
      .def_readonly("source", &ArrivedMessage::source)
      .def_readonly("target", &ArrivedMessage::target)
      .def_readonly("bytes", &ArrivedMessage::bytes)
      .def_readonly("hops", &ArrivedMessage::hops)
      .def_readonly("created", &ArrivedMessage::created, "The cycle in which it was sent.")
      .def_readonly("delivered", &ArrivedMessage::delivered,
                    "The cycle in which its last flit came.")
      .def("__repr__", [](const ArrivedMessage& it) {
        return fmt::format(
            "Delivery(id={}, source={}, target={}, bytes={}, hops={}, created={}, delivered={})",
            it.id, it.source, it.target, it.bytes, it.hops, it.created, it.delivered);
      });

  py::class_<FabricHandle>(module, "Fabric")
      .def(py::init<const Words&, const py::dict&>())
      .def_property_readonly(
          "now", [](FabricHandle& own) { return own.fabric().now(); },
          "The next cycle to be simulated.")
      .def_property_readonly(
          "in_flight", [](FabricHandle& own) { return own.fabric().messages_in_flight(); },
          "How many messages have yet to arrive.")
      .def_property_readonly("counters", counters_of, "The fabric's counters, as in a result.")
      .def("send", &FabricHandle::send, py::arg("source"), py::arg("target"), py::arg("bytes"),
           py::arg("vnet") = 0,
           "Creates a message in the cycle `now`, and returns its id, which counts from 0.")
      .def(
          "advance", &FabricHandle::advance, py::arg("cycles") = 1,
          "Simulates so many cycles, and returns what has arrived. A deadlock raises RuntimeError.")
      .def(
          "drain", [](FabricHandle& own) { return own.advance(std::nullopt); },
          "Simulates until every message has arrived, and returns those messages.");
}

}  // namespace flitcube::python
