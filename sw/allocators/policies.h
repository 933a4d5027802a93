#pragma once

#include <memory>

#include "sw/allocators/allocator.h"

// One file each. make_allocator() gives them their names.
namespace flitcube {

// For hypercubes only.
std::unique_ptr<Allocator> make_buddy(const Geometry& geometry);
std::unique_ptr<Allocator> make_gray(const Geometry& geometry);
std::unique_ptr<Allocator> make_complete(const Geometry& geometry);

// What the two-way partitioning system tries first, in allocating and in recombining.
enum class BuddyFirst : bool { kCube, kLevel };
std::unique_ptr<Allocator> make_two_way(const Geometry& geometry, BuddyFirst allocation,
                                        BuddyFirst recombining);

std::unique_ptr<Allocator> make_best_fit(const Geometry& geometry);

}  // namespace flitcube
