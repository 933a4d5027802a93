#include "app/formats/swf.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kSwfFields = 18;
// Room for Unix times in milliseconds.
constexpr double kMaxSwfValue = 1e15;

// `number` counts from 1, as the format does. A negative value means unknown.
double swf_field(const std::vector<std::string_view>& fields, std::size_t number,
                 std::string_view what) {
  return parse_real(fields[number - 1], what, -kMaxSwfValue, kMaxSwfValue);
}

void add_job(std::string_view line, NodeId machine_nodes, SwfLog& log) {
  const std::vector<std::string_view> fields = split(line, " \t");
  if (fields.size() < kSwfFields) {
    throw InputError(fmt::format(
        "a job has {} fields, separated by spaces, but this line has {} (comments start with ';')",
        kSwfFields, fields.size()));
  }
  const std::uint64_t id = parse_integer(fields[0], "field 1 (job id)", 0, ~std::uint64_t{0});
  const double submit = swf_field(fields, 2, "field 2 (submit time)");
  const double run = swf_field(fields, 4, "field 4 (run time)");
  double nodes = swf_field(fields, 5, "field 5 (processors allocated)");
  if (nodes <= 0) nodes = swf_field(fields, 8, "field 8 (processors requested)");

  if (nodes <= 0) {
    ++log.skipped.unknown_size;
  } else if (run < 0) {
    ++log.skipped.unknown_run_time;
  } else if (submit < 0) {
    ++log.skipped.unknown_submit_time;
  } else if (nodes > machine_nodes) {
    ++log.skipped.too_large;
  } else if (log.jobs.size() == kMaxLoggedJobs) {
    throw InputError(fmt::format("a log may hold {} jobs", with_commas(kMaxLoggedJobs)));
  } else {
    log.jobs.push_back({id, submit, run, static_cast<NodeId>(std::ceil(nodes))});
  }
}

}  // namespace

SwfLog read_swf(LineReader lines, NodeId machine_nodes) {
  SwfLog log;
  while (const std::optional<std::string_view> next = lines.next()) {
    const std::string_view line = trimmed(*next);
    if (line.empty() || line.front() == ';') continue;
    lines.at_line([&] { add_job(line, machine_nodes, log); });
  }
  if (log.jobs.empty() && log.skipped.total() == 0) {
    throw InputError(fmt::format("{}: the log holds no job", lines.name()));
  }
  std::ranges::stable_sort(log.jobs, {}, &LoggedJob::submit);
  return log;
}

}  // namespace flitcube
