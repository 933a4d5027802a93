#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sw/allocators/allocator.h"

namespace flitcube {

// As `--allocator` spells them.
std::vector<std::string> allocator_names();

// For an empty machine. Throws InputError if no allocator of that name serves the network.
std::unique_ptr<Allocator> make_allocator(std::string_view name, const Geometry& geometry);

}  // namespace flitcube
