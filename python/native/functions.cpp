#include "python/native/functions.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "app/formats/packet_file.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube::python {
namespace {

namespace py = pybind11;

// NumPy's arrays claim to be indexes too.
bool is_number(py::handle value) {
  return PyIndex_Check(value.ptr()) != 0 && !py::hasattr(value, "__len__");
}

std::string shown(py::handle value) { return excerpt(py::repr(value).cast<std::string>()); }

NodeId node_from(py::handle value, NodeId nodes) {
  const Py_ssize_t number = is_number(value) ? PyNumber_AsSsize_t(value.ptr(), nullptr) : -1;
  if (number >= 0 && number < nodes) return number;
  throw InputError(fmt::format("{} is no node from 0 to {}", shown(value), nodes - 1));
}

py::list list_from(py::handle value, const char* what) {
  if (py::isinstance<py::iterable>(value) && !py::isinstance<py::str>(value)) {
    return py::reinterpret_borrow<py::object>(value);
  }
  throw InputError(fmt::format("{} is no list of {}", shown(value), what));
}

std::vector<FlowWeight> flows_from(const py::object& answer, NodeId ranks) {
  if (answer.is_none()) return {};
  if (is_number(answer)) return {{0, node_from(answer, ranks), 1}};
  const bool has_weights = py::hasattr(answer, "keys");
  std::vector<FlowWeight> flows;
  for (const py::handle target :
       list_from(has_weights ? answer.attr("keys")() : answer, "targets")) {
    const double weight = has_weights ? PyFloat_AsDouble(answer[target].ptr()) : 1;
    PyErr_Clear();
    if (!(weight >= 0 && weight <= 1e18))
      throw InputError(shown(answer[target]) + " is no weight of 0 or more");
    flows.push_back({0, node_from(target, ranks), weight});
  }
  return flows;
}

VcClass class_from(py::handle value) {
  if (py::isinstance<py::str>(value)) return parse_vc_class(value.cast<std::string>());
  if (is_number(value) && (value.equal(py::int_(0)) || value.equal(py::int_(1)))) {
    return value.equal(py::int_(0)) ? VcClass::kLower : VcClass::kUpper;
  }
  throw InputError(shown(value) + " is no class: lower or 0, upper or 1, any or first");
}

// Its nodes, or (nodes, classes).
Route route_from(py::handle value, const Topology& topology, NodeId source) {
  const py::list parts = list_from(value, "nodes");
  const bool has_classes = parts.size() == 2 && !is_number(parts[0]);
  std::vector<NodeId> nodes;
  for (const py::handle node : has_classes ? list_from(parts[0], "nodes") : parts) {
    nodes.push_back(node_from(node, topology.node_count()));
  }
  if (nodes.empty() || nodes[0] != source) {
    throw InputError(
        fmt::format("a route lists its nodes from the source on, so not {}", shown(value)));
  }
  Route route = topology.route_through(nodes);
  if (!has_classes) return route;
  if (is_number(parts[1]) || py::isinstance<py::str>(parts[1])) {
    for (Hop& hop : route) hop.vc_class = class_from(parts[1]);
    return route;
  }
  const py::list classes = list_from(parts[1], "classes");
  if (classes.size() != route.size()) {
    throw InputError(
        fmt::format("there are {} classes for a route of {} hops", classes.size(), route.size()));
  }
  for (std::size_t hop = 0; hop < route.size(); ++hop)
    route[hop].vc_class = class_from(classes[hop]);
  return route;
}

std::vector<Route> routes_from(const py::object& answer, const Topology& topology, NodeId source) {
  const py::list items = list_from(answer, "routes");
  if (!items.empty() && is_number(items[0])) return {route_from(items, topology, source)};
  std::vector<Route> routes;
  routes.reserve(items.size());
  for (const py::handle item : items) routes.push_back(route_from(item, topology, source));
  return routes;
}

// Calls `read`, and puts the call before any InputError.
template <typename Read>
auto for_call(Read read, const char* name, const std::string& arguments) {
  const py::gil_scoped_acquire locked;
  try {
    return read();
  } catch (const InputError& cause) {
    throw InputError(fmt::format("{}({}): {}", name, arguments, cause.what()));
  }
}

}  // namespace

OwnFunctions own_functions(const py::dict& functions) {
  OwnFunctions own;
  if (functions.empty()) return own;
  own.pattern = [&functions](std::string_view key, NodeId rank, NodeId ranks) {
    return for_call([&] { return flows_from(functions[py::str(key)](rank), ranks); }, "pattern",
                    std::to_string(rank));
  };
  if (!functions.contains(kListedRouting)) return own;
  own.routing = [&functions](const Topology& topology, NodeId source, NodeId target) {
    const auto read = [&] {
      return routes_from(functions[py::str(kListedRouting)](source, target), topology, source);
    };
    return for_call(read, "routing", fmt::format("{}, {}", source, target));
  };
  return own;
}

}  // namespace flitcube::python
