#include "app/networks/graph_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "app/io/bare_rows.h"
#include "app/io/csv.h"
#include "app/networks/anynet.h"
#include "app/networks/links_file.h"
#include "app/networks/node_names.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxGraphFileBytes = 64 << 20;

NodeId parse_link_end(std::string_view cell) {
  if (names_switch(cell))
    return FileGraph::kSwitch + parse_graph_switch(cell.substr(1), "a switch");
  try {
    return parse_graph_node(cell);
  } catch (const InputError& cause) {
    throw InputError(cause.what() + std::string("; a switch is written s0, s1 and so on"));
  }
}

Edge parse_graph_link(std::string_view one, std::string_view other) {
  const Edge link{parse_link_end(one), parse_link_end(other)};
  if (link.first != link.second) return link;
  throw InputError(fmt::format("{} {} is linked to itself", names_switch(one) ? "switch" : "node",
                               link.first % FileGraph::kSwitch));
}

// Each row is a link, unless it names the other end of an earlier one.
class LinkRows {
 public:
  void add(Edge row, const TraitCells& cells, std::uint64_t line) {
    const Edge pair = std::minmax(row.first, row.second);
    std::vector<Link>& links = links_[pair];
    const Link* differing = nullptr;
    for (Link& link : links) {
      if (link.has_both_ends || link.from == row.first) continue;
      link.has_both_ends = link.cells == cells;
      if (link.has_both_ends) return;
      differing = &link;
    }
    if (differing != nullptr) {
      throw InputError(
          fmt::format("this link has other values on line {}; a row holds for both directions, "
                      "and a parallel link names its nodes in the same order",
                      differing->line));
    }
    if (links.size() == kMaxPorts) {
      throw InputError(fmt::format("these two nodes have more than {} links", kMaxPorts));
    }
    links.push_back({row.first, cells, line});
  }

  bool empty() const { return links_.empty(); }

  FileGraph graph() const {
    FileGraph graph;
    for (const auto& [pair, links] : links_) {
      for (std::size_t nth = 0; nth < links.size(); ++nth) {
        graph.links.push_back(pair);
        if (links[nth].cells == TraitCells{}) continue;
        links[nth].cells.apply_to(graph.traits[{pair.first, pair.second, nth}]);
        links[nth].cells.apply_to(graph.traits[{pair.second, pair.first, nth}]);
      }
    }
    // A node whose only link goes to a switch needs no router of its own.
    std::map<NodeId, unsigned> degrees;
    for (const auto& [low, high] : graph.links) {
      ++degrees[low];
      ++degrees[high];
    }
    for (const auto& [low, high] : graph.links) {
      const bool is_plug = low < FileGraph::kSwitch && high >= FileGraph::kSwitch;
      if (is_plug && degrees[low] == 1) graph.plugged.push_back(low);
    }
    return graph;
  }

 private:
  struct Link {
    // As its first row has them.
    NodeId from = 0;
    TraitCells cells;
    std::uint64_t line = 0;
    bool has_both_ends = false;
  };

  std::map<Edge, std::vector<Link>> links_;
};

bool is_edge_table_header(std::string_view line) {
  bool has_a = false;
  bool has_b = false;
  for (const std::string_view cell : split(line, ",;\t|\"#")) {
    has_a |= cell == "a" || cell == "A";
    has_b |= cell == "b" || cell == "B";
  }
  return has_a && has_b;
}

FileGraph read_edge_table(LineReader lines) {
  CsvReader table(std::move(lines), with_trait_columns({{"a"}, {"b"}}));
  LinkRows rows;
  while (table.next()) {
    const Edge link =
        table.lines().at_line([&] { return parse_graph_link(table.cell(0), table.cell(1)); });
    const TraitCells cells = read_trait_cells(table, 2);
    table.lines().at_line([&] { rows.add(link, cells, table.lines().line()); });
  }
  return rows.graph();
}

FileGraph read_edge_list(LineReader lines) {
  LinkRows rows;
  while (const auto line = lines.next()) {
    std::vector<std::string_view> cells = bare_cells(*line);
    // NetworkX writes a link's attributes after it, even if there are none.
    if (!cells.empty() && cells.back() == "{}") cells.pop_back();
    if (cells.empty()) continue;
    const bool joins_switches = cells.size() == 2 && std::ranges::all_of(cells, names_switch);
    if (rows.empty() && !joins_switches && is_title(cells)) continue;
    if (cells.size() != 2) {
      throw lines.error(fmt::format(
          "a link is the numbers of two nodes and nothing else, not {}; values need a header, such "
          "as `a,b,cycles`",
          excerpt(trimmed(*line))));
    }
    lines.at_line([&] { rows.add(parse_graph_link(cells[0], cells[1]), {}, lines.line()); });
  }
  if (rows.empty()) {
    throw InputError(lines.name() +
                     ":1: no line holds a link, which is the numbers of two nodes, such as `0 1`");
  }
  return rows.graph();
}

}  // namespace

// The text is kept, since a pipe cannot be read twice.
FileGraph read_graph(LineReader lines) {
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
