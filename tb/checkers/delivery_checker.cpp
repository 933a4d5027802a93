#include "tb/checkers/delivery_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace flitcube {
namespace {

using Edges = std::vector<std::uint64_t>;

void toggle_from(Edges& edges, Edges::iterator place, std::uint64_t byte) {
  if (place != edges.end() && *place == byte) {
    edges.erase(place);
  } else {
    edges.insert(place, byte);
  }
}

// Makes a range hold data, or not. If a byte of it is so already, returns that and changes nothing.
std::optional<std::uint64_t> turn(bool holding, Edges& edges, std::uint64_t start,
                                  std::uint64_t bytes) {
  if (bytes == 0) return std::nullopt;
  const std::uint64_t end = start + bytes;
  const auto next = std::upper_bound(edges.begin(), edges.end(), start);
  if (((next - edges.begin()) % 2 == 1) == holding) return start;
  if (next != edges.end() && *next < end) return *next;
  if (next != edges.begin() && next[-1] == start && (next == edges.end() || *next != end)) {
    next[-1] = end;
  } else {
    toggle_from(edges, next, end);
    toggle_from(edges, std::lower_bound(edges.begin(), edges.end(), start), start);
  }
  return std::nullopt;
}

}  // namespace

void DeliveryChecker::add_image(NodeId node, ByteCount bytes) {
  turn(true, edges_[node], 0, bytes);
}

void DeliveryChecker::on_read(NodeId node, Address address, ByteCount bytes) {
  const auto empty = turn(false, edges_[node], address, bytes);
  if (empty && failure_.empty()) {
    failure_ = fmt::format("byte {} of node {} was sent twice, or before it arrived", *empty, node);
  }
}

void DeliveryChecker::on_write(NodeId node, Address address, ByteCount bytes) {
  const auto taken = turn(true, edges_[node], address, bytes);
  if (taken && failure_.empty()) {
    failure_ = fmt::format(
        "byte {} of node {} was delivered twice, or overwritten before it was sent", *taken, node);
  }
}

bool DeliveryChecker::holds_exactly(NodeId node, ByteCount image_bytes) const {
  return image_bytes == 0 ? edges_[node].empty() : edges_[node] == Edges{0, image_bytes};
}

}  // namespace flitcube
