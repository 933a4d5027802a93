#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "app/formats/packet_survey.h"
#include "app/io/csv.h"
#include "tb/workloads/send/send.h"

namespace flitcube {

// Streams the rows of a packet file, as docs/reference/files.md gives it.
class PacketReader final : public PacketRows {
 public:
  static constexpr std::size_t kMaxRouteHops = 65'535;

  // `topology` must outlive the reader. For a first pass there is no `survey`, and each row's
  // `after` is one text.
  PacketReader(LineReader lines, const Topology& topology,
               std::optional<PacketSurvey> survey = std::nullopt);

  std::optional<PacketRow> next() override;
  Cycle disorder() const override { return survey_ ? survey_->disorder : 0; }
  const LineReader& lines() const { return csv_.lines(); }

 private:
  NodeId node_in(std::string_view text, std::string_view what) const;
  PacketRow parse_row() const;
  void parse_waits(PacketRow& row) const;
  // A multicast's `target` becomes the one at which its route ends.
  std::optional<Route> parse_route(PacketRow& row) const;

  CsvReader csv_;
  const Topology& topology_;
  bool has_parallel_links_;
  std::optional<PacketSurvey> survey_;
  // Read so far. Routes take parallel links in turn by it.
  std::uint64_t rows_ = 0;
};

// `any`, `lower`, `upper` or `first`. Throws InputError.
VcClass parse_vc_class(std::string_view word);

// For SendSpec::open. It calls `open_file` twice. The first pass checks every row, so a bad line
// is refused before any simulation. The second is the caller's, who need read ahead only as far as
// the rows are out of order. So a sorted file takes memory only for its ids and the packets that
// are waiting or on their way.
std::unique_ptr<PacketRows> open_packet_file(const std::function<LineReader()>& open_file,
                                             const Topology& topology, const RowCheck& check);

}  // namespace flitcube
