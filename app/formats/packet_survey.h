#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "app/io/line_reader.h"
#include "tb/workloads/send/packet_rows.h"

namespace flitcube {

// What a first pass over a packet file tells the second, so that it need not hold the rows.
struct PacketSurvey {
  // As in PacketRows.
  Cycle disorder = 0;
  // How often each id is waited for, if at all.
  std::unordered_map<std::string, std::uint64_t> waiters;
};

// A spreadsheet saves 7 as 7.0 in a column that has empty cells, and as 7 in a full one.
std::string plain_id(std::string_view id);
// An id may have blanks in it, so a cell is read as a list only if it is no id as a whole.
std::vector<std::string> ids_in(const std::string& after, bool is_an_id);

// Builds the survey, and checks that every row can be sent in the end.
class PacketSurveyor {
 public:
  // `lines` stands at the row, whose `after` is still one text.
  void add(const PacketRow& row, const LineReader& lines);
  // Throws InputError for an `after` that names no row, or rows that wait for each other.
  PacketSurvey finish(const std::string& file_name);

 private:
  static constexpr std::size_t kNone = ~std::size_t{0};

  // A text that is a row's id, or a whole `after`, or both.
  struct Name {
    const std::string* text = nullptr;
    // Of the row with this id; 0 for none.
    std::uint64_t line = 0;
    // Of the rows with this `after`: the first, and their number.
    std::uint64_t awaited_at = 0;
    std::uint64_t waiting_rows = 0;
    // For an id, its row's `after`. For a list, its ids.
    std::vector<std::size_t> leads_to;
  };

  std::size_t index_of(const std::string& text);
  void refuse_loops(const std::string& file_name) const;

  PacketSurvey survey_;
  Cycle latest_ = 0;
  std::unordered_map<std::string, std::size_t> indexes_;
  std::vector<Name> names_;
};

}  // namespace flitcube
