#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "sw/allocators/make_allocator.h"
#include "sw/compaction/targets.h"

namespace flitcube {

// An allocator beside a naive record of what it has granted.
struct CheckedMachine {
  CheckedMachine(const std::string& name, const Geometry& network)
      : geometry(network), allocator(make_allocator(name, network)) {}

  // The partition as text, or "refused".
  std::string allocate(NodeId nodes) {
    const std::optional<Partition> partition = allocator->allocate(nodes);
    if (!partition) return "refused";
    held.push_back(*partition);
    return to_string(geometry, *partition);
  }

  void release(std::size_t index) {
    allocator->release(held[index]);
    held.erase(held.begin() + static_cast<std::ptrdiff_t>(index));
  }

  void release(const std::string& partition) {
    release(std::ranges::find(held, parse_partition(geometry, partition)) - held.begin());
  }

  void adopt(const std::vector<Partition>& partitions) {
    held = partitions;
    allocator->adopt(held);
  }

  void hold(const std::vector<std::string>& partitions) {
    for (const std::string& text : partitions) held.push_back(parse_partition(geometry, text));
    allocator->adopt(held);
  }

  Layout layout() const {
    Layout jobs;
    for (const Partition& partition : held) jobs.push_back({"job", partition, 1});
    return jobs;
  }

  // For each node, how many partitions hold it.
  std::vector<int> holders() const {
    std::vector<int> count(geometry.node_count());
    for (const Partition& partition : held) {
      for (const NodeId node : nodes_of(geometry, partition)) ++count.at(node);
    }
    return count;
  }

  Geometry geometry;
  std::unique_ptr<Allocator> allocator;
  std::vector<Partition> held;
};

}  // namespace flitcube
