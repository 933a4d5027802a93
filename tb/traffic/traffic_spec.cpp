#include "tb/traffic/traffic_spec.h"

#include <fmt/core.h>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {

std::vector<PacketKind> parse_packet_kinds(std::string_view text) {
  const std::vector<std::string_view> items = split(text, ",");
  const auto malformed = [&] {
    return InputError(fmt::format(
        "--packet-flits is '{}'; it must be a length, or up to {} lengths with their shares, such "
        "as 1:0.8,8:0.2",
        text, kMaxPacketKinds));
  };
  if (items.empty() || items.size() > kMaxPacketKinds) throw malformed();
  std::vector<PacketKind> kinds;
  for (const std::string_view item : items) {
    const std::vector<std::string_view> parts = split(item, ":");
    if (parts.size() != 2 && (parts.size() != 1 || items.size() > 1)) throw malformed();
    const auto flits = parse_integer(parts[0], "--packet-flits", 1, kMaxTrafficPacketFlits);
    const double weight =
        parts.size() == 2 ? parse_real(parts[1], "a share in --packet-flits", 0, 1e9) : 1;
    if (weight > 0) kinds.push_back({static_cast<std::uint32_t>(flits), weight});
  }
  if (kinds.empty()) throw InputError("the shares in --packet-flits are all 0");
  return kinds;
}

Burst parse_burst(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ":");
  if (parts.size() != 2) {
    throw InputError(fmt::format(
        "--burst is '{}'; it must be ON:OFF, the mean cycles of each, such as 50:200", text));
  }
  constexpr auto kLongest = static_cast<double>(kMaxTrafficCycles);
  return {parse_real(parts[0], "ON in --burst", 1, kLongest),
          parse_real(parts[1], "OFF in --burst", 1, kLongest)};
}

double mean_flits(const std::vector<PacketKind>& kinds) {
  double flits = 0;
  double weight = 0;
  for (const PacketKind& kind : kinds) {
    flits += kind.weight * (kind.flits + kind.reply_flits);
    weight += kind.weight;
  }
  return flits / weight;
}

}  // namespace flitcube
