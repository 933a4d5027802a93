#pragma once

#include <cstddef>
#include <string>

#include "tb/results/results.h"

// Each of BookSim's classes of traffic is a workload. The first has the name of them all.
namespace flitcube {

std::string booksim_class_name(const std::string& name, std::size_t index);

// Gives the workload `name` of `results` the figures of all `count` classes together, and the table
// `classes` with those of each.
void pool_booksim_classes(const std::string& name, std::size_t count, Results& results);

// That table, if `own` has it.
std::string booksim_classes_text(const Results& own);

}  // namespace flitcube
