#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "app/io/csv.h"
#include "sw/topology/link_table.h"

namespace flitcube {

// `columns`, and after them the optional `cycles`, `cycles_per_flit` and `length_mm`.
std::vector<CsvColumn> with_trait_columns(std::vector<CsvColumn> columns);

// What one row says in those three columns.
struct TraitCells {
  std::optional<unsigned> cycles;
  std::optional<unsigned> cycles_per_flit;
  std::optional<double> length_mm;

  // An empty cell leaves its trait as it is.
  void apply_to(LinkTraits& traits) const;

  friend bool operator==(const TraitCells&, const TraitCells&) = default;
};

// `first` is the place of `cycles` among the table's columns. Throws InputError with the line.
TraitCells read_trait_cells(const CsvReader& table, std::size_t first);

// The links of `topology`, as the file of `--links` changes them.
LinkTable read_links_file(LineReader lines, const Topology& topology);

}  // namespace flitcube
