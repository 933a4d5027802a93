#include "app/formats/swf.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "app/io/bare_rows.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kSwfFields = 18;
// Room for Unix times in milliseconds.
constexpr double kMaxSwfValue = 1e15;

// One line of the log. A negative value means unknown.
struct SwfRow {
  std::uint64_t id = 0;
  double submit = 0;
  double run = 0;
  double processors = 0;
  bool is_part = false;
  bool never_ran = false;
};

SwfRow parse_swf_row(const std::vector<std::string_view>& fields) {
  if (fields.size() < kSwfFields) {
    throw InputError(fmt::format(
        "a job has {} fields, separated by spaces, but this line has {} (comments start with ';')",
        kSwfFields, fields.size()));
  }
  // `number` counts from 1, as the format does.
  const auto field = [&](std::size_t number, std::string_view what) {
    return parse_real(with_decimal_point(fields[number - 1]), what, -kMaxSwfValue, kMaxSwfValue);
  };
  SwfRow row{parse_integer(fields[0], "field 1 (job id)", 0, ~std::uint64_t{0}),
             field(2, "field 2 (submit time)"), field(4, "field 4 (run time)"),
             field(5, "field 5 (processors allocated)")};
  // Some converters leave a word for the status, which then tells us nothing.
  const double status = starts_as_number(fields[10]) ? field(11, "field 11 (status)") : -1;
  row.is_part = status >= 2 && status <= 4;
  row.never_ran = status == 5 && row.processors <= 0;
  if (row.processors <= 0) row.processors = field(8, "field 8 (processors requested)");
  return row;
}

// What the comments above the first job say of the machine, as in `; MaxProcs: 1024`.
class SwfHeader {
 public:
  void add_comment(std::string_view line) {
    const std::string text = lower_case(line);
    read_count(text, "maxnodes", nodes_);
    read_count(text, "maxprocs", processors_);
  }

  // Of unequal nodes, the mean rounded up, so that a job on all processors still fits.
  std::uint64_t procs_per_node() const {
    return nodes_ == 0 || processors_ == 0 ? 1 : (processors_ - 1) / nodes_ + 1;
  }

 private:
  static void read_count(std::string_view text, std::string_view key, std::uint64_t& count) {
    const auto skip_marks = [&] {
      text.remove_prefix(std::min(text.find_first_not_of(" \t;#,:=|\""), text.size()));
    };
    skip_marks();
    if (!text.starts_with(key)) return;
    text.remove_prefix(key.size());
    skip_marks();
    std::string digits(text.substr(0, text.find_first_not_of("0123456789,")));
    std::erase(digits, ',');
    if (!digits.empty()) count = parse_integer(digits, key, 0, ~std::uint64_t{0});
  }

  std::uint64_t nodes_ = 0;
  std::uint64_t processors_ = 0;
};

// A job that was preempted has a row for each part, and most logs add one that sums them up. Where
// that one is missing, the parts are joined in the first. Returns how many rows went.
std::size_t fold_parts(std::vector<SwfRow>& rows) {
  std::unordered_map<std::uint64_t, SwfRow*> whole_of;
  for (SwfRow& row : rows) {
    if (row.is_part) whole_of.emplace(row.id, nullptr);
  }
  if (whole_of.empty()) return 0;
  for (const SwfRow& row : rows) {
    if (!row.is_part) whole_of.erase(row.id);
  }
  for (SwfRow& row : rows) {
    const auto found = whole_of.find(row.id);
    if (found == whole_of.end()) continue;
    if (SwfRow* whole = found->second) {
      whole->run = whole->run < 0 || row.run < 0 ? -1 : whole->run + row.run;
      whole->processors = std::max(whole->processors, row.processors);
    } else {
      found->second = &row;
      row.is_part = false;
    }
  }
  return std::erase_if(rows, [](const SwfRow& row) { return row.is_part; });
}

void add_job(const SwfRow& row, NodeId machine_nodes, SwfLog& log) {
  const double nodes =
      std::ceil(std::ceil(row.processors) / static_cast<double>(log.procs_per_node));
  if (row.never_ran) {
    ++log.skipped.cancelled;
  } else if (nodes <= 0) {
    ++log.skipped.unknown_size;
  } else if (row.run < 0) {
    ++log.skipped.unknown_run_time;
  } else if (row.submit < 0) {
    ++log.skipped.unknown_submit_time;
  } else if (nodes > machine_nodes) {
    ++log.skipped.too_large;
  } else {
    log.jobs.push_back({row.id, row.submit, row.run, static_cast<NodeId>(nodes)});
  }
}

}  // namespace

SwfLog read_swf(LineReader lines, NodeId machine_nodes,
                std::optional<std::uint64_t> procs_per_node) {
  SwfHeader header;
  std::vector<SwfRow> rows;
  while (const std::optional<std::string_view> next = lines.next()) {
    const std::string_view line = trimmed(*next);
    if (rows.empty() && !procs_per_node) lines.at_line([&] { header.add_comment(line); });
    if (line.starts_with(';') || line.starts_with("\";")) continue;
    const std::vector<std::string_view> fields = bare_cells(line);
    if (fields.empty() || (rows.empty() && is_title(fields))) continue;
    if (rows.size() == kMaxLoggedJobs) {
      throw lines.error(fmt::format("a log may hold {} jobs", with_commas(kMaxLoggedJobs)));
    }
    rows.push_back(lines.at_line([&] { return parse_swf_row(fields); }));
  }
  if (rows.empty()) {
    throw InputError(fmt::format("{}: the log holds no job, which is a line of {} numbers",
                                 lines.name(), kSwfFields));
  }
  SwfLog log{.procs_per_node = procs_per_node.value_or(header.procs_per_node())};
  log.skipped.partial = fold_parts(rows);
  log.jobs.reserve(rows.size());
  for (const SwfRow& row : rows) add_job(row, machine_nodes, log);
  rows = std::vector<SwfRow>();
  std::ranges::stable_sort(log.jobs, {}, &LoggedJob::submit);
  return log;
}

}  // namespace flitcube
