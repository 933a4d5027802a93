#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "app/io/csv.h"
#include "sw/topology/link_table.h"

namespace flitcube {

inline constexpr std::array kTraitNames{"cycles", "cycles_per_flit", "length_mm"};

// `columns`, and after them those three, which are optional.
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

// `cell` gives the text for each of kTraitNames. Throws InputError.
TraitCells parse_trait_cells(const std::function<std::string_view(std::size_t)>& cell);
// `first` is the place of `cycles` among the table's columns. Throws InputError with the line.
TraitCells read_trait_cells(const CsvReader& table, std::size_t first);

// The links of `topology`, as the file of `--links` changes them.
LinkTable read_links_file(LineReader lines, const Topology& topology);

}  // namespace flitcube
