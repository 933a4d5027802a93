#include "app/networks/graph_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "app/io/bare_matrix.h"
#include "app/io/bare_rows.h"
#include "app/io/csv.h"
#include "app/networks/anynet.h"
#include "app/networks/dot.h"
#include "app/networks/graphml.h"
#include "app/networks/link_rows.h"
#include "app/networks/node_names.h"
#include "sw/base/text.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxGraphFileBytes = 64 << 20;

Edge parse_graph_link(std::string_view one, std::string_view other) {
  return {parse_link_end(one), parse_link_end(other)};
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

// An entry is a number of links. One half of the matrix is enough.
FileGraph read_adjacency_matrix(const BareRows& matrix, const std::string& name) {
  if (matrix.size() > kMaxGraphNodes) {
    throw InputError(fmt::format("{}:1: the limit is {} nodes", name, with_commas(kMaxGraphNodes)));
  }
  LinkRows rows;
  std::map<Edge, double> above;
  std::vector<bool> is_linked(matrix.size());
  matrix.for_each_entry([&](NodeId from, NodeId to, double links, std::uint64_t line) {
    if (from == to || links != std::floor(links) || links > kMaxPorts) {
      throw InputError(
          fmt::format("as an adjacency matrix, this gives {:g} links from node {} to node {}; "
                      "links with values need a header, such as `a,b,cycles`",
                      links, from, to));
    }
    if (above.try_emplace(std::minmax(from, to), links).first->second != links) {
      throw InputError(
          fmt::format("nodes {} and {} have another number of links each way", to, from));
    }
    is_linked[from] = is_linked[to] = true;
    for (int link = 0; link < links; ++link) rows.add({from, to}, {}, line);
  });
  const auto alone = std::find(is_linked.begin(), is_linked.end(), false);
  if (alone == is_linked.end()) return rows.graph();
  throw InputError(fmt::format("{}: node {} has no link", name, alone - is_linked.begin()));
}

bool starts_dot_graph(std::string_view line) {
  line = trimmed(line);
  const std::string word = lower_case(line.substr(0, line.find_first_of(" \t{\"")));
  return word == "graph" || word == "digraph" || word == "strict";
}

}  // namespace

// The text is kept, since a pipe cannot be read twice.
FileGraph read_graph(LineReader lines) {
  bool is_anynet = false;
  bool has_header = false;
  bool names_graph = false;
  bool has_block = false;
  const std::string text = lines.rest(kMaxGraphFileBytes, [&](std::string_view line) {
    is_anynet = is_anynet || is_anynet_line(line);
    has_header = has_header || names_columns(line, "a", "b");
    names_graph = names_graph || starts_dot_graph(line);
    // NetworkX ends the rows of an edge list with `{}`.
    has_block =
        has_block || (names_graph && line.find('{') != line.npos && !trimmed(line).ends_with("{}"));
  });
  const std::string& name = lines.name();
  if (text.find("<graphml") != text.npos) return read_graphml(name, text);
  if (has_block) return read_dot(name, text);
  if (is_anynet) return read_anynet(LineReader::from_text(name, text));
  if (has_header) return read_edge_table(LineReader::from_text(name, text));
  const BareRows rows(name, text);
  const bool is_matrix = rows.ends_in_numbers() && rows.first_width() > 2 &&
                         (rows.width() > 3 || (rows.width() == 3 && rows.is_square()));
  return is_matrix ? read_adjacency_matrix(rows, name)
                   : read_edge_list(LineReader::from_text(name, text));
}

}  // namespace flitcube
