#include "app/networks/anynet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <map>

#include "sw/base/text.h"
#include "sw/topology/link_timing.h"

namespace flitcube {
namespace {

bool starts_with_digit(std::string_view word) {
  return std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

std::vector<std::string_view> anynet_words(std::string_view line) {
  return split(line.substr(0, std::min(line.find("//"), line.find('#'))), " \t");
}

// A line names a router or a node, and then each thing that it is joined to, with any latency. That
// holds both ways for a node, but only outwards from one router to another. The last one counts.
class Anynet {
 public:
  explicit Anynet(LineReader& lines) {
    while (const auto line = lines.next()) {
      const std::vector<std::string_view> words = anynet_words(*line);
      if (!words.empty()) lines.at_line([&] { add_line(words, lines.line()); });
    }
  }

  FileGraph graph(const std::string& file) const {
    FileGraph graph{.switch_prefix = "router ", .anynet = details()};
    const auto add_channel = [&](NodeId from, NodeId to, unsigned latency) {
      if (from < to) graph.links.emplace_back(from, to);
      // The usual latency is left to `link.cycles`.
      if (latency != 1) graph.traits[{from, to}].cycles = latency;
    };
    for (const auto& [number, router] : routers_) {
      if (router.links.empty() && routers_.size() > 1) {
        throw InputError(
            fmt::format("{}:{}: router {} is cut off from the rest", file, router.line, number));
      }
      const NodeId here = node_for(number);
      for (const auto& [other, latency] : router.links) add_channel(here, node_for(other), latency);
      for (const auto& [node, latency] : router.nodes) {
        if (node == here) continue;
        add_channel(node, here, latency);
        add_channel(here, node, latency);
        graph.plugged.push_back(node);
      }
    }
    return graph;
  }

  // Switches are numbered as make_file_graph() does.
  AnynetDetails details() const {
    AnynetDetails details{.misread_line = misread_line_};
    NodeId next_switch = router_of_node_.empty() ? 0 : router_of_node_.rbegin()->first + 1;
    for (const auto& [number, router] : routers_) {
      const NodeId node = node_for(number);
      details.routers.push_back({number, node < FileGraph::kSwitch ? node : next_switch++});
    }
    return details;
  }

 private:
  struct Item {
    bool is_router = false;
    NodeId number = 0;
  };

  struct Router {
    // The first that names it.
    std::uint64_t line = 0;
    // Each with its latency.
    std::map<NodeId, unsigned> nodes;
    std::map<NodeId, unsigned> links;
  };

  void add_line(const std::vector<std::string_view>& words, std::uint64_t line) {
    const auto mention = [&](Item item) {
      if (item.is_router) routers_.try_emplace(item.number, Router{line});
      return item;
    };
    const Item head = mention(item_at(words, 0));
    if (!head.is_router && words.size() == 2) throw InputError("a node needs a router");
    for (std::size_t at = 2; at < words.size();) {
      const Item other = mention(item_at(words, at));
      at += 2;
      const bool has_latency = at < words.size() && starts_with_digit(words[at]);
      const unsigned latency =
          has_latency ? parse_integer(words[at++], "a latency", 1, kMaxWireCycles) : 1;
      join(head, other, latency);
      if (misread_line_ == 0 && latency != 1 && is_misread(head, other)) misread_line_ = line;
    }
  }

  static Item item_at(const std::vector<std::string_view>& words, std::size_t at) {
    const bool is_router = parse_choice(words[at], "an anynet item", {"router", "node"}) == 0;
    if (at + 1 == words.size()) throw InputError(excerpt(words[at]) + " needs a number");
    if (!is_router) return {false, parse_graph_node(words[at + 1])};
    return {true, parse_graph_switch(words[at + 1], "a router")};
  }

  // BookSim files a latency under the line's kind of item and the two numbers, and looks a node's
  // up by router and then node. So it finds only that of `node N router N`.
  static bool is_misread(Item head, Item other) {
    return head.is_router ? !other.is_router : head.number != other.number;
  }

  void join(Item one, Item other, unsigned latency) {
    if (!one.is_router) std::swap(one, other);
    if (!one.is_router) throw InputError("a node can be joined only to a router");
    if (!other.is_router) return attach(one.number, other.number, latency);
    if (one.number == other.number) {
      throw InputError(fmt::format("router {} is linked to itself", one.number));
    }
    routers_[one.number].links[other.number] = latency;
    routers_[other.number].links.emplace(one.number, 1);
  }

  void attach(NodeId router, NodeId node, unsigned latency) {
    if (const NodeId first = router_of_node_.emplace(node, router).first->second; first != router) {
      throw InputError(fmt::format("node {} is on routers {} and {}", node, first, router));
    }
    routers_[router].nodes[node] = latency;
  }

  NodeId node_for(NodeId router) const {
    const std::map<NodeId, unsigned>& nodes = routers_.at(router).nodes;
    const bool is_own = nodes.size() == 1 && nodes.begin()->second == 1 && routers_.size() > 1;
    return is_own ? nodes.begin()->first : FileGraph::kSwitch + router;
  }

  std::map<NodeId, Router> routers_;
  std::map<NodeId, NodeId> router_of_node_;
  std::uint64_t misread_line_ = 0;
};

}  // namespace

bool is_anynet_line(std::string_view line) {
  const std::vector<std::string_view> words = anynet_words(line);
  const auto is_item = [&](std::size_t at) {
    const std::string kind = lower_case(words[at]);
    return (kind == "router" || kind == "node") && starts_with_digit(words[at + 1]);
  };
  return words.size() >= 4 && is_item(0) && is_item(2);
}

FileGraph read_anynet(LineReader lines) { return Anynet(lines).graph(lines.name()); }

}  // namespace flitcube
