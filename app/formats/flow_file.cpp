#include "app/formats/flow_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/io/bare_matrix.h"
#include "app/io/csv.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxFlowRows = 4'000'000;
constexpr std::size_t kMaxFlowFileBytes = 256 << 20;

class FlowList {
 public:
  explicit FlowList(const RankMapping& ranks) : ranks_(ranks), tasks_(ranks.size()) {}

  void limit_tasks(std::uint64_t count) { tasks_ = count; }

  void add(std::uint64_t source, std::uint64_t target, double weight) {
    const FlowWeight flow{rank_of(source), rank_of(target), weight};
    if (file.flows.size() == kMaxFlowRows) {
      throw InputError(fmt::format("the limit is {} flows", with_commas(kMaxFlowRows)));
    }
    if (weight > 0 && (flow.source != flow.target || source == target)) file.flows.push_back(flow);
  }

  void add_cells(std::string_view source, std::string_view target, std::string_view weight) {
    const std::uint64_t last = std::max<std::uint64_t>(tasks_, 1) - 1;
    const std::uint64_t from = parse_integer(source, "source", 0, last);
    const std::uint64_t to = parse_integer(target, "target", 0, last);
    add(from, to,
        parse_real(with_decimal_point(weight), file.has_bandwidths ? "MB/s" : "weight", 0, 1e18));
  }

  FlowFile file;

 private:
  NodeId rank_of(std::uint64_t task) const {
    if (const auto rank = node_of_rank(ranks_, task)) return *rank;
    throw InputError(
        fmt::format("task {} has no node; take more nodes, or place it with --mapping", task));
  }

  const RankMapping& ranks_;
  std::uint64_t tasks_;
};

void read_flow_table(LineReader lines, FlowList& list) {
  CsvReader table(std::move(lines), {{"source"}, {"target"}, {"weight", false}, {"MB/s", false}});
  for (bool is_first = true; table.next(); is_first = false) {
    table.lines().at_line([&] {
      if (is_first) list.file.has_bandwidths = !table.cell(3).empty();
      const std::size_t column = list.file.has_bandwidths ? 3 : 2;
      if (table.cell(column).empty() || !table.cell(5 - column).empty()) {
        throw InputError("all rows need a weight, or else all need MB/s");
      }
      list.add_cells(table.cell(0), table.cell(1), table.cell(column));
    });
  }
}

// A task graph starts with the number of its tasks, and is in MB/s.
void read_flow_rows(const BareRows& rows, FlowList& list) {
  bool is_count = list.file.has_bandwidths = rows.first_width() == 1;
  rows.for_each([&](const BareRows::Cells& cells, const LineReader&) {
    if (std::exchange(is_count, false)) {
      return list.limit_tasks(parse_integer(cells[0], "the number of tasks", 1, kMaxNodes));
    }
    if (cells.size() != 3) {
      throw InputError(fmt::format("a flow is its source, its target and its {}, so not {} numbers",
                                   list.file.has_bandwidths ? "MB/s" : "weight", cells.size()));
    }
    list.add_cells(cells[0], cells[1], cells[2]);
  });
}

void read_flow_matrix(const BareRows& rows, FlowList& list) {
  rows.for_each_entry([&](std::size_t source, std::size_t target, double weight, std::uint64_t) {
    if (source == target && rows.width() == 3 && rows.size() == 3) {
      throw InputError(
          "this could be a matrix or three flows; head the flows with `source,target,weight`, or "
          "give the matrix a diagonal of 0");
    }
    list.add(source, target, weight);
  });
}

}  // namespace

FlowFile read_flow_file(LineReader lines, const RankMapping& ranks) {
  bool has_header = false;
  const std::string text = lines.rest(kMaxFlowFileBytes, [&](std::string_view line) {
    constexpr std::uint64_t kMaxTitleLines = 1000;
    has_header =
        has_header || (lines.line() <= kMaxTitleLines && names_columns(line, "source", "target"));
  });
  FlowList list(ranks);
  const std::optional rows =
      has_header ? std::nullopt : std::optional(BareRows(lines.name(), text));
  if (!rows) {
    read_flow_table(LineReader::from_text(lines.name(), text), list);
  } else if (rows->first_width() > 1 && (rows->is_square() || rows->width() > 3)) {
    read_flow_matrix(*rows, list);
  } else {
    read_flow_rows(*rows, list);
  }
  if (list.file.flows.empty()) throw lines.error("no flow between two nodes has a weight above 0");
  return std::move(list.file);
}

}  // namespace flitcube
