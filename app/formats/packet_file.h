#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "app/io/csv.h"
#include "tb/send/send.h"

namespace flitcube {

// Streams the rows of a packet file, as docs/packet-files.md gives it.
class PacketReader final : public PacketRows {
 public:
  static constexpr std::size_t kMaxRouteHops = 65'535;

  // `topology` must outlive the reader.
  PacketReader(LineReader lines, const Topology& topology);

  std::optional<PacketRow> next() override;
  const LineReader& lines() const { return csv_.lines(); }

 private:
  PacketRow parse_row() const;
  std::optional<Route> parse_route(NodeId source, NodeId target) const;

  CsvReader csv_;
  const Topology& topology_;
};

// Builds the survey, and checks that every row can be sent in the end.
class PacketSurveyor {
 public:
  // `lines` stands at the row.
  void add(const PacketRow& row, const LineReader& lines);
  // Throws InputError for an `after` that names no row, or rows that wait for each other.
  PacketSurvey finish(const std::string& file_name);

 private:
  static constexpr std::size_t kNone = ~std::size_t{0};

  struct Name {
    const std::string* text = nullptr;
    // Of the row with this id, and of the first that waits for it; 0 for none.
    std::uint64_t line = 0;
    std::uint64_t awaited_at = 0;
    std::size_t after = kNone;
  };

  std::size_t index_of(const std::string& id);
  void refuse_loops(const std::string& file_name) const;

  PacketSurvey survey_;
  Cycle latest_ = 0;
  std::unordered_map<std::string, std::size_t> indexes_;
  std::vector<Name> names_;
};

// Sends the rows of a packet file through a new fabric. It calls `open_file` twice: the first pass
// checks every row, and the second holds only those that are due or on their way.
SendResult send_packet_file(Fabric& fabric, const std::function<LineReader()>& open_file,
                            const SendOptions& options = {});

}  // namespace flitcube
