#include "app/networks/links_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/networks/node_names.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/irregular/dimensions.h"
#include "sw/topology/link_timing.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

constexpr double kMaxLengthMm = 1e6;

class LinksFile {
 public:
  LinksFile(LineReader lines, const Topology& topology)
      : topology_(topology),
        table_(std::move(lines),
               with_trait_columns({{"a", false}, {"b", false}, {"dimension", false}})) {
    bool has_values = false;
    while (table_.next()) {
      const Row row{read_trait_cells(table_, kFirstTrait), table_.lines().line()};
      table_.lines().at_line([&] { add(row); });
      has_values = has_values || row.cells != TraitCells{};
    }
    if (has_values || (by_pair_.empty() && by_dimension_.empty())) return;
    throw table_.lines().error("no row gives cycles, cycles_per_flit or length_mm");
  }

  // A link's own row goes before that of its dimension, wherever the two stand.
  LinkTable links() const {
    LinkTable links(topology_);
    for_each_channel(topology_, [&](Channel channel) {
      if (!by_dimension_.empty() && joins_routers(topology_, channel)) {
        apply(by_dimension_, dimension_at(channel), links[channel]);
      }
      const NodeId far = topology_.reverse(channel).value().node;
      apply(by_pair_, Edge(std::minmax(channel.node, far)), links[channel]);
    });
    return links;
  }

 private:
  enum Column : std::uint8_t { kA, kB, kDimension, kFirstTrait };

  struct Row {
    TraitCells cells;
    std::uint64_t line = 0;
  };

  template <typename Key>
  static void apply(const std::map<Key, Row>& rows, Key key, LinkTraits& traits) {
    if (const auto found = rows.find(key); found != rows.end()) {
      found->second.cells.apply_to(traits);
    }
  }

  template <typename Key>
  static void insert(std::map<Key, Row>& rows, Key key, const Row& row, const std::string& name) {
    const Row& first = rows.emplace(key, row).first->second;
    if (first.cells == row.cells) return;
    throw InputError(fmt::format("{} has other values on line {}; a row holds for both directions",
                                 name, first.line));
  }

  void add(const Row& row) {
    const bool has_a = !table_.cell(kA).empty();
    const bool has_dimension = !table_.cell(kDimension).empty();
    if (has_a == table_.cell(kB).empty() || has_a == has_dimension) {
      throw InputError("a row must give either both a and b, or a dimension");
    }
    if (has_dimension) {
      const unsigned number = dimension();
      return insert(by_dimension_, number, row, fmt::format("dimension {}", number));
    }
    const NodeId a = parse_node(table_.cell(kA), "a", topology_);
    const NodeId b = parse_node(table_.cell(kB), "b", topology_);
    // Refuses a node or a link that is not there.
    topology_.route_through({a, b});
    insert(by_pair_, Edge(std::minmax(a, b)), row, fmt::format("the link {}-{}", a, b));
  }

  unsigned dimension_at(Channel channel) const {
    const std::optional<unsigned> regular = dimension_of(topology_, channel.port);
    return regular ? *regular : of_graph_[channel.node * topology_.port_count() + channel.port];
  }

  unsigned dimension() {
    if (by_dimension_.empty()) {
      if (!dimension_of(topology_, 0))
        of_graph_ = find_dimensions(links_between_routers(topology_));
      for_each_channel(topology_, [&](Channel channel) {
        dimension_count_ = std::max(dimension_count_, dimension_at(channel) + 1);
      });
    }
    const auto number = parse_integer(table_.cell(kDimension), "dimension", 0, kMaxNodes);
    if (number < dimension_count_) return static_cast<unsigned>(number);
    throw InputError(fmt::format("{} has no dimension {}; it has {}, numbered from 0",
                                 topology_.name(), number, dimension_count_));
  }

  const Topology& topology_;
  CsvReader table_;
  // Found only if a row needs them.
  std::vector<unsigned> of_graph_;
  unsigned dimension_count_ = 0;
  std::map<unsigned, Row> by_dimension_;
  std::map<Edge, Row> by_pair_;
};

}  // namespace

std::vector<CsvColumn> with_trait_columns(std::vector<CsvColumn> columns) {
  for (const char* name : kTraitNames) {
    columns.push_back({name, false});
  }
  return columns;
}

void TraitCells::apply_to(LinkTraits& traits) const {
  traits = {cycles.value_or(traits.cycles), cycles_per_flit.value_or(traits.cycles_per_flit),
            length_mm ? length_mm : traits.length_mm};
}

TraitCells parse_trait_cells(const std::function<std::string_view(std::size_t)>& cell) {
  TraitCells cells;
  if (const std::string_view text = cell(0); !text.empty()) {
    cells.cycles = parse_integer(text, kTraitNames[0], 1, kMaxWireCycles);
  }
  if (const std::string_view text = cell(1); !text.empty()) {
    cells.cycles_per_flit = parse_integer(text, kTraitNames[1], 1, kMaxCyclesPerFlit);
  }
  if (const std::string_view text = cell(2); !text.empty()) {
    cells.length_mm = parse_real(text, kTraitNames[2], 0, kMaxLengthMm);
  }
  return cells;
}

TraitCells read_trait_cells(const CsvReader& table, std::size_t first) {
  return table.lines().at_line([&] {
    return parse_trait_cells([&](std::size_t trait) { return table.cell(first + trait); });
  });
}

LinkTable read_links_file(LineReader lines, const Topology& topology) {
  return LinksFile(std::move(lines), topology).links();
}

}  // namespace flitcube
