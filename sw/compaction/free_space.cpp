#include "sw/compaction/free_space.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

namespace flitcube {
namespace {

// One for each node, or for each block of nodes: 1 if it is wholly free.
using FreeCells = std::vector<std::uint8_t>;

// Joins the cells that differ in bit `dimension` of their index.
FreeCells folded(const FreeCells& cells, unsigned dimension) {
  const std::size_t stride = std::size_t{1} << dimension;
  FreeCells result(cells.size() / 2);
  for (std::size_t first = 0; first < result.size(); first += stride) {
    for (std::size_t offset = 0; offset < stride; ++offset) {
      result[first + offset] = cells[2 * first + offset] & cells[2 * first + stride + offset];
    }
  }
  return result;
}

std::optional<Partition> largest_aligned(const Geometry& geometry, FreeCells cells) {
  std::optional<Partition> best;
  for (unsigned dimension = 0;; ++dimension) {
    const NodeId blocks = NodeId{1} << (geometry.address_bits() - dimension);
    for (NodeId block = 0; block < blocks; ++block) {
      for (unsigned base = 0; base < geometry.levels; ++base) {
        for (Shape shape{1, dimension}; base < base_levels(geometry, shape) &&
                                        cells[(base + shape.levels - 1) * blocks + block] != 0;
             ++shape.levels) {
          if (best && best->size() >= shape.size()) continue;
          best = aligned_partition(shape, base, block << dimension);
        }
      }
    }
    if (blocks == 1) return best;
    cells = folded(cells, 0);
  }
}

// Branch and bound over sets of stars. `cells` are folded along `stars`, all of which are at or
// above `below`, so the dimensions still to try keep their place in a cell's index.
void find_larger_subcube(const FreeCells& cells, Dimensions stars, unsigned below, Subcube& best) {
  const unsigned free = std::accumulate(cells.begin(), cells.end(), 0U);
  if (free == 0) return;
  const unsigned dimension = std::popcount(stars);
  if (dimension > best.dimension()) {
    const auto rank = static_cast<NodeId>(std::ranges::find(cells, 1) - cells.begin());
    best = Subcube(Subcube(0, ~stars).node(rank), stars);
  }
  const unsigned most_stars = std::bit_width(free) - 1;
  while (below > 0 && dimension + std::min(below, most_stars) > best.dimension()) {
    --below;
    find_larger_subcube(folded(cells, below), stars | Dimensions{1} << below, below, best);
  }
}

}  // namespace

unsigned base_levels(const Geometry& geometry, Shape shape) {
  if (shape.dimension > geometry.address_bits()) return 0;
  if (!geometry.is_hypercube() && shape.dimension % geometry.digit_bits != 0) return 0;
  if (shape.levels == 1) return geometry.levels;
  // The links between the levels must change digits inside the block.
  const unsigned reach = std::min(geometry.levels, shape.dimension / geometry.digit_bits + 1);
  return shape.levels <= reach ? reach - shape.levels + 1 : 0;
}

std::vector<Shape> shapes_of(const Geometry& geometry) {
  std::vector<Shape> shapes;
  for (unsigned levels = 1; levels <= geometry.levels; ++levels) {
    for (unsigned dimension = 0; dimension <= geometry.address_bits(); ++dimension) {
      if (base_levels(geometry, {levels, dimension}) > 0) shapes.push_back({levels, dimension});
    }
  }
  std::ranges::stable_sort(shapes, std::greater{}, &Shape::size);
  return shapes;
}

NodeId idle_nodes(const Geometry& geometry, const Layout& layout) {
  NodeId idle = geometry.node_count();
  for (const Job& job : layout) idle -= job.partition.size();
  return idle;
}

std::optional<Partition> largest_free_partition(const Geometry& geometry, const Layout& layout) {
  FreeCells cells(geometry.node_count(), 1);
  for (const Job& job : layout) {
    for_each_node(geometry, job.partition, [&](NodeId node) { cells[node] = 0; });
  }
  std::optional<Partition> best = largest_aligned(geometry, cells);
  if (best && geometry.is_hypercube()) {
    find_larger_subcube(cells, 0, geometry.address_bits(), best->block);
  }
  return best;
}

NodeId largest_free(const Geometry& geometry, const Layout& layout) {
  const std::optional<Partition> partition = largest_free_partition(geometry, layout);
  return partition ? partition->size() : 0;
}

}  // namespace flitcube
