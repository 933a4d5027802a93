#include "models/tlm/address_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"

namespace flitcube {

AddressMap::AddressMap(std::vector<TlmRegion> regions, NodeId nodes)
    : regions_(std::move(regions)), nodes_(nodes) {
  std::ranges::stable_sort(regions_, {}, &TlmRegion::base);
  const TlmRegion* previous = nullptr;
  for (const TlmRegion& region : regions_) {
    const auto require = [&](bool holds, const std::string& fault) {
      if (holds) return;
      throw InputError(fmt::format("the address map's region at {:#x} {}", region.base, fault));
    };
    require(region.size != 0, "is empty");
    require(region.node < nodes,
            fmt::format("names node {}, which the network lacks", region.node));
    require(region.size - 1 <= UINT64_MAX - region.base, "runs past the last address");
    require(region.size - 1 <= UINT32_MAX - region.local, "runs past its node's 4 GiB");
    if (previous != nullptr) {
      require(region.base - previous->base >= previous->size,
              fmt::format("overlaps the one at {:#x}", previous->base));
    }
    previous = &region;
  }
}

std::optional<AddressMap::Place> AddressMap::find(std::uint64_t address) const {
  if (regions_.empty()) {
    if (address >> 32 >= nodes_) return std::nullopt;
    return Place{static_cast<NodeId>(address >> 32), static_cast<std::uint32_t>(address),
                 UINT64_MAX};
  }
  const auto above = std::ranges::upper_bound(regions_, address, {}, &TlmRegion::base);
  if (above == regions_.begin()) return std::nullopt;
  const TlmRegion& region = *(above - 1);
  const std::uint64_t offset = address - region.base;
  if (offset >= region.size) return std::nullopt;
  return Place{region.node, static_cast<std::uint32_t>(region.local + offset),
               region.size - offset};
}

}  // namespace flitcube
