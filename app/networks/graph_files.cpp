#include "app/networks/graph_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <map>
#include <set>

#include "app/io/bare_rows.h"
#include "app/io/csv.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxGraphFileBytes = 64 << 20;

NodeId parse_graph_node(std::string_view text) {
  return parse_integer(text, "a node", 0, kMaxGraphNodes - 1);
}

Edge parse_graph_link(std::string_view one, std::string_view other) {
  const Edge link{parse_graph_node(one), parse_graph_node(other)};
  if (link.first == link.second) {
    throw InputError(fmt::format("node {} is linked to itself", link.first));
  }
  return link;
}

bool is_edge_table_header(std::string_view line) {
  bool has_a = false;
  bool has_b = false;
  for (const std::string_view cell : split(line, ",;\t|\"#")) {
    has_a |= cell == "a" || cell == "A";
    has_b |= cell == "b" || cell == "B";
  }
  return has_a && has_b;
}

bool starts_with_digit(std::string_view word) {
  return std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

std::vector<std::string_view> anynet_words(std::string_view line) {
  return split(line.substr(0, std::min(line.find("//"), line.find('#'))), " \t");
}

bool is_anynet_line(std::string_view line) {
  const std::vector<std::string_view> words = anynet_words(line);
  const auto is_item = [&](std::size_t at) {
    const std::string kind = lower_case(words[at]);
    return (kind == "router" || kind == "node") && starts_with_digit(words[at + 1]);
  };
  return words.size() >= 4 && is_item(0) && is_item(2);
}

// A line names a router or a node, and then each thing that it is joined to.
class Anynet {
 public:
  void add_line(const std::vector<std::string_view>& words, std::uint64_t line) {
    const auto mention = [&](Item item) {
      if (item.is_router) first_line_of_router_.emplace(item.number, line);
      return item;
    };
    const Item head = mention(item_at(words, 0));
    if (!head.is_router && words.size() == 2) throw InputError("a node needs a router");
    for (std::size_t at = 2; at < words.size();) {
      join(head, mention(item_at(words, at)));
      at += 2;
      if (at < words.size() && starts_with_digit(words[at])) require_plain_latency(words[at++]);
    }
  }

  std::vector<Edge> links(const std::string& file) const {
    std::set<NodeId> linked;
    for (const auto& [one, other] : router_links_) linked.insert({one, other});
    for (const auto& [router, line] : first_line_of_router_) {
      const bool has_node = node_of_router_.contains(router);
      if (has_node && linked.contains(router)) continue;
      throw InputError(fmt::format(
          "{}:{}: router {} {}", file, line, router,
          has_node ? "is cut off from the rest" : "has no node; each router needs exactly one"));
    }
    std::vector<Edge> links;
    links.reserve(router_links_.size());
    for (const auto& [one, other] : router_links_) {
      links.emplace_back(node_of_router_.at(one), node_of_router_.at(other));
    }
    return links;
  }

 private:
  struct Item {
    bool is_router = false;
    NodeId number = 0;
  };

  static Item item_at(const std::vector<std::string_view>& words, std::size_t at) {
    const bool is_router = parse_choice(words[at], "an anynet item", {"router", "node"}) == 0;
    if (at + 1 == words.size()) throw InputError(excerpt(words[at]) + " needs a number");
    if (!is_router) return {false, parse_graph_node(words[at + 1])};
    return {true, static_cast<NodeId>(parse_integer(words[at + 1], "a router", 0,
                                                    std::numeric_limits<int>::max()))};
  }

  static void require_plain_latency(std::string_view text) {
    if (parse_integer(text, "a latency", 0, kMaxCycle) == 1) return;
    throw InputError(
        fmt::format("a link has a latency of {}, but all links are alike here: leave it out, and "
                    "set link.cycles",
                    text));
  }

  void join(Item one, Item other) {
    if (one.is_router != other.is_router) {
      return one.is_router ? attach(one.number, other.number) : attach(other.number, one.number);
    }
    if (!one.is_router) throw InputError("a node can be joined only to a router");
    if (one.number == other.number) {
      throw InputError(fmt::format("router {} is linked to itself", one.number));
    }
    router_links_.emplace_back(one.number, other.number);
  }

  void attach(NodeId router, NodeId node) {
    if (const NodeId first = node_of_router_.emplace(router, node).first->second; first != node) {
      throw InputError(fmt::format("router {} has nodes {} and {}; each router needs exactly one",
                                   router, first, node));
    }
    if (const NodeId first = router_of_node_.emplace(node, router).first->second; first != router) {
      throw InputError(fmt::format("node {} is on routers {} and {}", node, first, router));
    }
  }

  std::vector<Edge> router_links_;
  std::map<NodeId, std::uint64_t> first_line_of_router_;
  std::map<NodeId, NodeId> node_of_router_;
  std::map<NodeId, NodeId> router_of_node_;
};

}  // namespace

std::vector<Edge> read_edge_table(LineReader lines) {
  CsvReader table(std::move(lines), {{"a"}, {"b"}});
  std::vector<Edge> links;
  while (table.next()) {
    links.push_back(
        table.lines().at_line([&] { return parse_graph_link(table.cell(0), table.cell(1)); }));
  }
  return links;
}

std::vector<Edge> read_edge_list(LineReader lines) {
  std::vector<Edge> links;
  while (const auto line = lines.next()) {
    std::vector<std::string_view> cells = bare_cells(*line);
    // NetworkX writes a link's attributes after it, even if there are none.
    if (!cells.empty() && cells.back() == "{}") cells.pop_back();
    if (cells.empty() || (links.empty() && is_title(cells))) continue;
    if (cells.size() != 2) {
      throw lines.error(fmt::format("a link is the numbers of two nodes and nothing else, not {}",
                                    excerpt(trimmed(*line))));
    }
    links.push_back(lines.at_line([&] { return parse_graph_link(cells[0], cells[1]); }));
  }
  if (links.empty()) {
    throw InputError(lines.name() +
                     ":1: no line holds a link, which is the numbers of two nodes, such as `0 1`");
  }
  return links;
}

std::vector<Edge> read_anynet(LineReader lines) {
  Anynet network;
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = anynet_words(*line);
    if (!words.empty()) lines.at_line([&] { network.add_line(words, lines.line()); });
  }
  return network.links(lines.name());
}

// The text is kept, since a pipe cannot be read twice.
std::vector<Edge> read_graph(LineReader lines) {
  std::string text;
  bool is_anynet = false;
  bool has_header = false;
  while (const auto line = lines.next()) {
    if (text.size() > kMaxGraphFileBytes) {
      throw lines.error(
          fmt::format("the file is past the limit of {} MiB", kMaxGraphFileBytes >> 20));
    }
    is_anynet = is_anynet || is_anynet_line(*line);
    has_header = has_header || is_edge_table_header(*line);
    text.append(*line).push_back('\n');
  }
  LineReader again = LineReader::from_text(lines.name(), std::move(text));
  if (is_anynet) return read_anynet(std::move(again));
  return has_header ? read_edge_table(std::move(again)) : read_edge_list(std::move(again));
}

}  // namespace flitcube
