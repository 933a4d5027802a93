#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "app/formats/rank_mapping.h"
#include "tb/workloads/send/packet_rows.h"

namespace flitcube {

// Streams the packets of a Netrace trace, as docs/reference/files.md gives it. Every function
// throws InputError, naming the file.
//
// The trace is read once, as it plays, so a fault is found only when the run reaches it. A packet
// lists those that wait for it, and is remembered only until they have been read. So memory stays
// flat as long as the network keeps up with the trace.
class NetraceReader final : public PacketRows {
 public:
  // Fills its argument from the uncompressed trace but at the end, and returns how much it filled.
  using Source = std::function<std::size_t(std::span<std::uint8_t>)>;

  // Without a `region`, it gives the whole trace.
  NetraceReader(std::string name, Source source, std::optional<std::uint32_t> region,
                RankMapping mapping);

  std::optional<PacketRow> next() override;
  Cycle disorder() const override { return 0; }

  const std::string& title() const { return title_; }
  unsigned ranks() const { return ranks_; }
  std::uint32_t regions() const { return regions_; }
  // The waits of packets that have not come so far.
  std::uint64_t open_waits() const;

 private:
  void read_header(std::optional<std::uint32_t> region);
  void read(std::span<std::uint8_t> bytes, std::string_view what);
  void skip(std::uint64_t bytes, std::string_view what);
  NodeId node_of(unsigned rank) const;
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_packet(const std::string& cause) const;

  std::string name_;
  Source source_;
  RankMapping mapping_;
  std::string title_;
  unsigned ranks_ = 0;
  std::uint32_t regions_ = 0;
  bool ends_with_file_ = true;
  std::uint64_t packets_ = 0;
  std::uint64_t packets_read_ = 0;
  // Of the region, as the trace counts. It is played as cycle 0.
  Cycle first_cycle_ = 0;
  Cycle latest_ = 0;
  // By the id of a packet still to come, the rows that it waits for.
  std::unordered_map<std::uint32_t, std::vector<std::string>> awaited_by_;
};

}  // namespace flitcube
