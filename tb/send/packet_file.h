#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sw/topology/topology.h"
#include "tb/io/csv.h"

namespace flitcube {

struct PacketRow {
  Cycle cycle = 0;
  NodeId source = 0;
  NodeId target = 0;
  ByteCount bytes = 0;
  // The file's, or else the topology's.
  Route route;
  // Each empty if the row has none.
  std::string id;
  std::string after;
};

// Streams the rows of a packet file, as docs/packet-files.md gives it.
class PacketReader {
 public:
  static constexpr std::size_t kMaxRouteHops = 65'535;

  // `topology` must outlive the reader.
  PacketReader(LineReader lines, const Topology& topology);

  std::optional<PacketRow> next();
  const LineReader& lines() const { return csv_.lines(); }

 private:
  PacketRow parse_row() const;
  Route parse_route(NodeId source, NodeId target) const;

  CsvReader csv_;
  const Topology& topology_;
};

// What a first pass over the file tells the second, so that it need not hold the rows.
struct PacketSurvey {
  std::uint64_t rows = 0;
  // No row's cycle is further than this below the cycle of an earlier row.
  Cycle disorder = 0;
  // The ids that some row waits for.
  std::unordered_set<std::string> awaited;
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

}  // namespace flitcube
