#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/node/machine.h"

namespace flitcube {

// Watches memories, and knows for each byte whether it holds data that has not been sent on. A read
// takes the data away and a write brings it, so a byte sent twice, delivered twice or overwritten
// before it was sent shows at once.
class DeliveryChecker : public MachineMonitor {
 public:
  explicit DeliveryChecker(NodeId nodes) : edges_(nodes) {}

  // The node starts with an image at address 0.
  void add_image(NodeId node, ByteCount bytes);

  void on_read(NodeId node, Address address, ByteCount bytes) override;
  void on_write(NodeId node, Address address, ByteCount bytes) override;

  // Whether the node has data in the first `image_bytes`, and nowhere else.
  bool holds_exactly(NodeId node, ByteCount image_bytes) const;

  // The first fault; empty if there was none.
  const std::string& failure() const { return failure_; }

 private:
  // For each node, the rising addresses at which data starts and ends, in turn. A stream only
  // moves one of them.
  std::vector<std::vector<std::uint64_t>> edges_;
  std::string failure_;
};

}  // namespace flitcube
