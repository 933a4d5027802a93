#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/io/line_reader.h"
#include "sw/planner/schedule.h"
#include "tb/workloads/move/background.h"

namespace flitcube {

// What a job's nodes send to each other.
struct JobLoad {
  // It acts on the job's ranks.
  std::string pattern;
  // Flits per node per cycle.
  double rate = 0;
};

// `PATTERN:RATE`; the second also takes `none`. Both throw InputError, with `what` naming the
// value.
JobLoad parse_load(std::string_view text, std::string_view what, double max_rate);
JobLoad parse_job_load(std::string_view text, std::string_view what);

// A table with the columns `job`, `partition` and, optionally, `bytes` and `traffic`. Every
// function throws InputError, naming the file and the line.
class LayoutFile {
 public:
  static constexpr std::size_t kMaxCellBytes = 256;

  explicit LayoutFile(LineReader lines);

  bool has_jobs() const { return !rows_.empty(); }
  // `cube:N`, if a subcube with a star or a leading zero shows N; otherwise empty.
  std::string implied_topology() const;

  // `bytes` is for jobs that give none of their own.
  Layout layout(const Geometry& geometry, ByteCount bytes) const;
  // One for each job of that layout, or none if no job has traffic. `load` is for those that give
  // none.
  std::vector<Neighbour> neighbours(const Topology& topology, const Layout& layout,
                                    const std::optional<JobLoad>& load, std::uint64_t seed) const;

 private:
  struct Row {
    std::uint64_t line = 0;
    std::string job;
    std::string partition;
    std::optional<ByteCount> bytes;
    std::optional<JobLoad> load;
  };

  InputError error(const Row& row, const std::string& cause) const;
  Partition partition_of(const Geometry& geometry, const Row& row) const;

  std::string name_;
  std::vector<Row> rows_;
  // The first row whose partition could pass for a number, yet starts with a zero.
  std::optional<Row> keeps_zeros_;
};

}  // namespace flitcube
