#include "sw/firmware/transport/frame.h"

#include <array>

#include "sw/firmware/records.h"

namespace flitcube {
namespace {

// A bare core has no library for this.
constexpr auto kCrcOfByte = [] {
  constexpr std::uint32_t kPolynomial = 0xedb88320;
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t crc = byte;
    for (unsigned bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * kPolynomial;
    table[byte] = crc;
  }
  return table;
}();

std::uint32_t checksum_of(Hal& hal, Address frame, ByteCount length) {
  constexpr ByteCount kSkipped = sizeof FrameHeader::checksum;
  std::uint32_t crc = ~0U;
  for (const std::uint8_t byte : hal.memory().subspan(frame + kSkipped, length - kSkipped)) {
    crc = crc >> 8 ^ kCrcOfByte[(crc ^ byte) % kCrcOfByte.size()];
  }
  return ~crc;
}

}  // namespace

void seal_frame(Hal& hal, Address frame, FrameHeader header) {
  store(hal, frame, 0, header);
  store(hal, frame, 0, checksum_of(hal, frame, header.length()));
}

std::optional<FrameHeader> open_frame(Hal& hal, Address frame, ByteCount length) {
  const auto header = load<FrameHeader>(hal, frame);
  if (header.length() != length || header.checksum != checksum_of(hal, frame, length)) {
    return std::nullopt;
  }
  return header;
}

}  // namespace flitcube
