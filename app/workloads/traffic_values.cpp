#include "app/workloads/traffic_values.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

PacketKind kind_in_flits(std::string_view text, const std::string& option) {
  return {static_cast<std::uint32_t>(parse_integer(text, option, 1, kMaxTrafficPacketFlits))};
}

PacketKind kind_in_bytes(std::string_view text, const std::string& option) {
  const auto bytes = static_cast<ByteCount>(parse_bytes(text, option, kMaxTrafficPacketBytes));
  if (bytes > 0) return {.bytes = bytes};
  throw InputError(option + " must be 1 or more; for a header alone, use --packet-flits 1");
}

template <PacketKind (*parse_length)(std::string_view, const std::string&)>
std::vector<PacketKind> parse_packet_kinds(std::string_view text, const std::string& option) {
  const std::vector<std::string_view> items = split(text, ",");
  const auto malformed = [&] {
    return InputError(
        fmt::format("{} is '{}'; it must be a length, or up to {} lengths with their shares, such "
                    "as 1:0.8,8:0.2",
                    option, text, kMaxPacketKinds));
  };
  if (items.empty() || items.size() > kMaxPacketKinds) throw malformed();
  std::vector<PacketKind> kinds;
  for (const std::string_view item : items) {
    const std::vector<std::string_view> parts = split(item, ":");
    if (parts.size() != 2 && (parts.size() != 1 || items.size() > 1)) throw malformed();
    PacketKind kind = parse_length(parts[0], option);
    kind.weight = parts.size() == 2 ? parse_real(parts[1], "a share in " + option, 0, 1e9) : 1;
    if (kind.weight > 0) kinds.push_back(kind);
  }
  if (kinds.empty()) throw InputError(fmt::format("the shares in {} are all 0", option));
  return kinds;
}

Burst parse_burst(std::string_view text, const std::string& option) {
  const std::vector<std::string_view> parts = split(text, ":");
  if (parts.size() != 2) {
    throw InputError(fmt::format(
        "{} is '{}'; it must be ON:OFF, the mean cycles of each, such as 50:200", option, text));
  }
  constexpr auto kLongest = static_cast<double>(kMaxTrafficCycles);
  return {parse_real(parts[0], "ON in " + option, 1, kLongest),
          parse_real(parts[1], "OFF in " + option, 1, kLongest)};
}

}  // namespace

Values<std::vector<PacketKind>> packet_kinds() {
  return {{"N"}, parse_packet_kinds<kind_in_flits>, [](const std::vector<PacketKind>& kinds) {
            return std::to_string(kinds.front().flits);
          }};
}

Values<std::vector<PacketKind>> payload_kinds() {
  return {byte_size(kMaxTrafficPacketBytes).form, parse_packet_kinds<kind_in_bytes>};
}

Values<Burst> burst_lengths() { return {{"ON:OFF"}, parse_burst}; }

}  // namespace flitcube
