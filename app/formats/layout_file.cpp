#include "app/formats/layout_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "app/io/csv.h"
#include "sw/base/named.h"
#include "sw/compaction/occupancy.h"

// A spreadsheet takes a partition without stars for a number: it drops the leading zeros, which can
// be put back, and writes a long one as 1.01E+11, which cannot be undone.
namespace flitcube {
namespace {

constexpr double kMaxJobRate = 8;

enum LayoutColumn : std::uint8_t { kJobColumn, kPartitionColumn, kBytesColumn, kTrafficColumn };

bool is_made_of(std::string_view text, std::string_view symbols) {
  return text.find_first_not_of(symbols) == std::string_view::npos;
}

bool passes_for_number(std::string_view partition) { return is_made_of(partition, "01"); }

bool has_leading_zero(std::string_view partition) {
  return partition.size() > 1 && partition.front() == '0';
}

bool is_scientific(std::string_view partition) {
  return is_made_of(partition, "0123456789.,+eE") && !is_made_of(partition, "0123456789.,+") &&
         partition.front() == '1';
}

}  // namespace

JobLoad parse_load(std::string_view text, std::string_view what, double max_rate) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) {
    throw InputError(
        fmt::format("{} is {}; it must be PATTERN:RATE, such as uniform:0.2", what, excerpt(text)));
  }
  return {std::string(trimmed(text.substr(0, colon))),
          parse_real(text.substr(colon + 1), fmt::format("the rate of {}", what), 0, max_rate)};
}

JobLoad parse_job_load(std::string_view text, std::string_view what) {
  if (lower_case(trimmed(text)) == "none") return {"uniform"};
  return parse_load(text, what, kMaxJobRate);
}

LayoutFile::LayoutFile(LineReader lines) : name_(lines.name()) {
  CsvReader table(std::move(lines), {{.name = "job", .is_text = true},
                                     {.name = "partition", .is_text = true},
                                     {"bytes", false},
                                     {"traffic", false}});
  std::unordered_map<std::string, std::uint64_t> first_lines;
  while (table.next()) {
    Row row{table.lines().line(), std::string(table.cell(kJobColumn)),
            std::string(table.cell(kPartitionColumn))};
    if (rows_.size() == kMaxNodes) {
      throw error(row, fmt::format("a layout has at most {} jobs", with_commas(kMaxNodes)));
    }
    if (row.job.size() > kMaxCellBytes || row.partition.size() > kMaxCellBytes) {
      throw error(row,
                  fmt::format("a job's name or partition has at most {} bytes", kMaxCellBytes));
    }
    if (const auto [first, is_new] = first_lines.emplace(row.job, row.line); !is_new) {
      throw error(row, fmt::format("job {} is listed twice, first on line {}", excerpt(row.job),
                                   first->second));
    }
    if (const std::string_view bytes = table.cell(kBytesColumn); !bytes.empty()) {
      row.bytes =
          table.lines().at_line([&] { return parse_bytes(bytes, "bytes", kMaxImageBytes); });
    }
    if (const std::string_view load = table.cell(kTrafficColumn); !load.empty()) {
      row.load = table.lines().at_line([&] { return parse_job_load(load, "traffic"); });
    }
    if (!keeps_zeros_ && passes_for_number(row.partition) && has_leading_zero(row.partition)) {
      keeps_zeros_ = row;
    }
    rows_.push_back(std::move(row));
  }
}

std::string LayoutFile::implied_topology() const {
  for (const Row& row : rows_) {
    const std::string& text = row.partition;
    if (!is_made_of(text, "01*xX") || (passes_for_number(text) && !has_leading_zero(text)))
      continue;
    return fmt::format("cube:{}", text.size());
  }
  return "";
}

Layout LayoutFile::layout(const Geometry& geometry, ByteCount bytes) const {
  Layout jobs;
  std::vector<JobIndex> owners(geometry.node_count(), kNoJob);
  for (const Row& row : rows_) {
    const Partition partition = partition_of(geometry, row);
    for_each_node(geometry, partition, [&](NodeId node) {
      if (owners[node] != kNoJob) {
        const Row& other = rows_[owners[node]];
        throw error(
            row, fmt::format("job {} ({}) overlaps job {} ({}) of line {}: both hold node {}",
                             excerpt(row.job), to_string(geometry, partition), excerpt(other.job),
                             to_string(geometry, jobs[owners[node]].partition), other.line, node));
      }
      owners[node] = jobs.size();
    });
    jobs.push_back({row.job, partition, row.bytes.value_or(bytes)});
  }
  return jobs;
}

std::vector<Neighbour> LayoutFile::neighbours(const Topology& topology, const Layout& layout,
                                              const std::optional<JobLoad>& load,
                                              std::uint64_t seed) const {
  std::vector<Neighbour> result;
  if (!load && std::ranges::none_of(rows_, [](const Row& row) { return row.load.has_value(); })) {
    return result;
  }
  for (const Row& row : rows_) {
    const Place place = place_of(topology.geometry().value(), layout[result.size()].partition);
    Neighbour& job = result.emplace_back(Neighbour{row.job, place});
    const auto [pattern, rate] = row.load.value_or(load.value_or(JobLoad{"uniform"}));
    try {
      row_named(pattern_kinds(), pattern.substr(0, pattern.find(':')), "the pattern");
      // A job of one node has nobody to talk to.
      if (rate == 0 || place.nodes.size() == 1) continue;
      job.traffic = TrafficSpec{.pattern = make_pattern(pattern, topology, place, seed),
                                .routing = std::string(kDefaultRouting)};
      job.traffic->rate = rate;
    } catch (const InputError& cause) {
      throw error(row, fmt::format("{} of job {}: {}", row.load ? "the traffic" : "--background",
                                   excerpt(row.job), cause.what()));
    }
  }
  return result;
}

InputError LayoutFile::error(const Row& row, const std::string& cause) const {
  return InputError(fmt::format("{}:{}: {}", name_, row.line, cause));
}

Partition LayoutFile::partition_of(const Geometry& geometry, const Row& row) const {
  std::string text = row.partition;
  if (is_scientific(text)) {
    throw error(row, fmt::format("partition {} is in scientific notation, which has lost its bits; "
                                 "format the spreadsheet's column as text and enter it again",
                                 excerpt(text)));
  }
  const unsigned bits = geometry.address_bits();
  if (geometry.is_hypercube() && passes_for_number(text) && !has_leading_zero(text) &&
      text.size() < bits) {
    if (keeps_zeros_) {
      throw error(row, fmt::format("partition {} has {} bits, not {}; line {} kept its leading "
                                   "zeros, so a spreadsheet cannot have dropped these",
                                   excerpt(text), text.size(), bits, keeps_zeros_->line));
    }
    text.insert(0, bits - text.size(), '0');
  }
  try {
    return parse_partition(geometry, text);
  } catch (const InputError& cause) {
    throw error(row, cause.what());
  }
}

}  // namespace flitcube
