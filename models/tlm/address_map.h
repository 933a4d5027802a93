#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/tlm/tlm_options.h"

namespace flitcube {

class AddressMap {
 public:
  struct Place {
    NodeId node = 0;
    std::uint32_t local = 0;
    // The bytes from here to the end of the region.
    std::uint64_t room = 0;
  };

  // Throws InputError for regions that are empty, overlap or name no node.
  AddressMap(std::vector<TlmRegion> regions, NodeId nodes);

  std::optional<Place> find(std::uint64_t address) const;

 private:
  // By base.
  std::vector<TlmRegion> regions_;
  NodeId nodes_;
};

}  // namespace flitcube
