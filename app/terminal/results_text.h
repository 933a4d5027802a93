#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tb/results/results.h"

// Results for people, as their figures declare them.
namespace flitcube {

using Columns = std::vector<const FigureInfo*>;

// As FigureInfo::wording gives it.
std::string worded(std::string_view wording, const Results& figures);

// A line for each figure that has a label.
std::string lines_text(const Results& results);
// What a workload's firmware cost; empty if it ran none.
std::string firmware_text(const Results& results);
// Those of the `columns` that the first row has. Past `most` rows it says how many more there are.
std::string table_text(const Table& rows, const Columns& columns,
                       std::size_t most = ~std::size_t{0});
// The labelled figures that are better one way and differ, side by side. Empty if there are none.
std::string differences_text(const Results& first, const Results& second,
                             const std::vector<std::string>& headings);

}  // namespace flitcube
