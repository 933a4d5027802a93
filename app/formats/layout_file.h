#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/io/line_reader.h"
#include "sw/planner/schedule.h"

namespace flitcube {

// A table with the columns `job`, `partition` and, optionally, `bytes`. Every function throws
// InputError, naming the file and the line.
class LayoutFile {
 public:
  static constexpr std::size_t kMaxCellBytes = 256;

  explicit LayoutFile(LineReader lines);

  // `cube:N`, if a subcube with a star or a leading zero shows N; otherwise empty.
  std::string implied_topology() const;

  // `bytes` is for jobs that give none of their own.
  Layout layout(const Geometry& geometry, ByteCount bytes) const;

 private:
  struct Row {
    std::uint64_t line = 0;
    std::string job;
    std::string partition;
    std::optional<ByteCount> bytes;
  };

  InputError error(const Row& row, const std::string& cause) const;
  Partition partition_of(const Geometry& geometry, const Row& row) const;

  std::string name_;
  std::vector<Row> rows_;
  // The first row whose partition could pass for a number, yet starts with a zero.
  std::optional<Row> keeps_zeros_;
};

}  // namespace flitcube
