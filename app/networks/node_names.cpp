#include "app/networks/node_names.h"

#include <fmt/format.h>

#include <cstdint>

#include "app/io/bare_rows.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {

bool names_switch(std::string_view text) {
  return text.size() > 1 && (text[0] == 's' || text[0] == 'S') && starts_as_number(text.substr(1));
}

NodeId parse_node(std::string_view text, std::string_view what, const Topology& topology,
                  NodeId max) {
  if (!names_switch(text)) return static_cast<NodeId>(parse_integer(text, what, 0, max));
  const std::uint64_t label = parse_integer(text.substr(1), "a switch", 0, ~NodeId{0});
  for (NodeId node = topology.endpoint_count(); node < topology.node_count(); ++node) {
    if (topology.switch_label(node) == label) return node;
  }
  throw InputError(fmt::format("{} has no switch {}", topology.name(), excerpt(text)));
}

}  // namespace flitcube
