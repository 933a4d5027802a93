#include "app/formats/netrace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <utility>

#include "sw/base/text.h"

namespace flitcube {
namespace {

using boost::endian::load_little_u32;
using boost::endian::load_little_u64;

constexpr std::uint32_t kNetraceMagic = 0x484a5455;

// Those that hold a cache line, and those that hold only an address.
std::optional<ByteCount> bytes_of_type(unsigned type) {
  constexpr std::array kLong{2U, 3U, 4U, 6U, 16U, 30U};
  constexpr std::array kShort{1U, 5U, 13U, 14U, 15U, 25U, 27U, 28U, 29U};
  if (std::ranges::binary_search(kLong, type)) return 72;
  if (std::ranges::binary_search(kShort, type)) return 8;
  return std::nullopt;
}

}  // namespace

NetraceReader::NetraceReader(std::string name, Source source, std::optional<std::uint32_t> region,
                             RankMapping mapping)
    : name_(std::move(name)), source_(std::move(source)), mapping_(std::move(mapping)) {
  read_header(region);
  for (unsigned rank = 0; rank < ranks_; ++rank) {
    if (node_of_rank(mapping_, rank)) continue;
    refuse(
        fmt::format("the trace has {} ranks, and rank {} has no node; give each one in --mapping, "
                    "or take a network of {} endpoints without it",
                    ranks_, rank, ranks_));
  }
}

void NetraceReader::read_header(std::optional<std::uint32_t> region) {
  std::array<std::uint8_t, 72> header{};
  const std::size_t size = source_(header);
  if (load_little_u32(header.data()) != kNetraceMagic) {
    refuse(size == 0 ? "it is empty" : "it is no Netrace trace: it lacks the magic number");
  }
  if (size < header.size()) refuse("it is truncated in its header");
  if (const auto version = std::bit_cast<float>(load_little_u32(&header[4])); version != 1) {
    refuse(fmt::format("it is of Netrace version {}, and only 1.0 is known", version));
  }
  title_.assign(&header[8], std::find(&header[8], &header[38], 0));
  ranks_ = header[38];
  packets_ = load_little_u64(&header[48]);
  regions_ = load_little_u32(&header[60]);
  if (region && *region >= regions_) {
    refuse(
        fmt::format("--region is {}, but it has {} regions, numbered from 0", *region, regions_));
  }
  skip(load_little_u32(&header[56]), "its notes");
  std::uint64_t offset = 0;
  for (std::uint32_t index = 0; index < regions_; ++index) {
    std::array<std::uint8_t, 24> entry{};
    read(entry, "its list of regions");
    if (index < region) first_cycle_ += std::min(load_little_u64(&entry[8]), kMaxCycle);
    if (index != region) continue;
    offset = load_little_u64(entry.data());
    packets_ = load_little_u64(&entry[16]);
    ends_with_file_ = false;
  }
  skip(offset, "the regions before the one asked for");
}

std::optional<PacketRow> NetraceReader::next() {
  std::array<std::uint8_t, 21> packet{};
  if (packets_read_ == packets_) {
    if (!ends_with_file_ || source_(packet) == 0) return std::nullopt;
    refuse(fmt::format("it goes on after the {} packets that its header counts", packets_));
  }
  ++packets_read_;
  read(packet, "");
  const unsigned type = packet[16];
  const std::optional<ByteCount> bytes = bytes_of_type(type);
  if (!bytes) refuse_packet(fmt::format("has the type {}, which Netrace does not define", type));
  PacketRow row{.cycle = load_little_u64(packet.data()),
                .source = node_of(packet[17]),
                .target = node_of(packet[18]),
                .bytes = *bytes,
                .id = std::to_string(packets_read_),
                .waiters = packet[20]};
  if (row.cycle > kMaxCycle) refuse_packet("has a cycle past the limit of 10^15");
  if (row.cycle < std::exchange(latest_, row.cycle)) {
    refuse_packet("has an earlier cycle than the one before it");
  }
  // The lengths of the regions before it may add up to a little more than the truth.
  first_cycle_ = std::min(first_cycle_, row.cycle);
  row.cycle -= first_cycle_;
  if (auto awaited = awaited_by_.extract(load_little_u32(&packet[8]))) {
    row.after = std::move(awaited.mapped());
  }
  for (std::uint64_t left = row.waiters; left > 0; --left) {
    std::array<std::uint8_t, 4> id{};
    read(id, "");
    awaited_by_[load_little_u32(id.data())].push_back(row.id);
  }
  return row;
}

std::uint64_t NetraceReader::open_waits() const {
  std::uint64_t waits = 0;
  for (const auto& [id, rows] : awaited_by_) waits += rows.size();
  return waits;
}

// `what` is empty for the present packet.
void NetraceReader::read(std::span<std::uint8_t> bytes, std::string_view what) {
  if (source_(bytes) == bytes.size()) return;
  if (what.empty()) refuse_packet("is missing or truncated");
  refuse(fmt::format("it is truncated in {}", what));
}

void NetraceReader::skip(std::uint64_t bytes, std::string_view what) {
  std::vector<std::uint8_t> scrap(1 << 16);
  for (; bytes > 0; bytes -= scrap.size()) {
    scrap.resize(std::min<std::uint64_t>(bytes, scrap.size()));
    read(scrap, what);
  }
}

NodeId NetraceReader::node_of(unsigned rank) const {
  if (rank >= ranks_) refuse_packet(fmt::format("names rank {}, of only {}", rank, ranks_));
  return mapping_[rank].value();
}

void NetraceReader::refuse(const std::string& cause) const {
  throw InputError(fmt::format("{}: {}", name_, cause));
}

void NetraceReader::refuse_packet(const std::string& cause) const {
  refuse(
      fmt::format("packet {} of {} {}", with_commas(packets_read_), with_commas(packets_), cause));
}

}  // namespace flitcube
