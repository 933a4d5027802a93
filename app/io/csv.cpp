#include "app/io/csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kAbsent = ~std::size_t{0};

std::vector<std::string> names_of(const std::vector<CsvColumn>& columns, bool required_only) {
  std::vector<std::string> names;
  for (const CsvColumn& column : columns) {
    if (column.required || !required_only) names.push_back(column.name);
  }
  return names;
}

// `Length (mm)` and `length_mm` are one heading.
std::string letters_of(std::string_view heading) {
  std::string letters;
  for (const std::string_view word : split(heading, " \n_-()[]")) letters += lower_case(word);
  return letters;
}

std::size_t column_named(const std::vector<CsvColumn>& columns, std::string_view heading) {
  const auto found = std::ranges::find(columns, letters_of(heading), [](const CsvColumn& column) {
    return letters_of(column.name);
  });
  return found == columns.end() ? kAbsent : found - columns.begin();
}

// No heading holds a separator. A tab may be only a blank beside another.
char separator_in(std::string_view header) {
  const std::size_t first = header.find_first_of(",;|");
  if (first != std::string_view::npos) return header[first];
  return trimmed(header).find('\t') != std::string_view::npos ? '\t' : ',';
}

// A column that the user keeps for people. Any other unknown one may be a slip that would matter.
bool is_for_remarks(std::string_view heading) {
  std::string name = lower_case(heading);
  if (name.ends_with('s')) name.pop_back();
  return name == "note" || name == "comment" || name == "remark" || name == "description";
}

}  // namespace

CsvReader::CsvReader(LineReader lines, std::vector<CsvColumn> columns)
    : lines_(std::move(lines)), columns_(std::move(columns)), numbers_(columns_.size()) {
  find_header();
}

// The header is the first line that names every required column. A spreadsheet's `sep=;` line is
// one more title.
void CsvReader::find_header() {
  constexpr std::uint64_t kMaxTitleLines = 1000;
  const bool requires_any = std::ranges::any_of(columns_, &CsvColumn::required);
  std::string problem =
      fmt::format("{}:1: no header line; the table must start with {}`{}`", lines_.name(),
                  requires_any ? "" : "some of ", joined(names_of(columns_, requires_any), ","));
  std::ptrdiff_t most_known = 0;
  for (auto line = lines_.next(); line && lines_.line() <= kMaxTitleLines; line = lines_.next()) {
    if (trimmed(*line).starts_with('#')) line = trimmed(*line).substr(1);
    separator_ = separator_in(*line);
    if (!split_row(*line)) continue;
    const auto known = std::ranges::count_if(
        cells_, [&](std::string_view cell) { return column_named(columns_, cell) != kAbsent; });
    if (known == 0) continue;
    const std::string missing = place_columns();
    if (missing.empty()) return check_headings();
    if (known > most_known) problem = lines_.error(missing).what();
    most_known = std::max(most_known, known);
  }
  throw InputError(problem);
}

std::string CsvReader::place_columns() {
  places_.assign(columns_.size(), kAbsent);
  for (std::size_t place = 0; place < cells_.size(); ++place) {
    if (!cells_[place].empty()) width_ = place + 1;
    const std::size_t column = column_named(columns_, cells_[place]);
    if (column != kAbsent) {
      places_[column] = place;
    } else if (is_for_remarks(cells_[place])) {
      cells_[place] = {};
    }
  }
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (!columns_[column].required || places_[column] != kAbsent) continue;
    return fmt::format("the column '{}' is missing{}", columns_[column].name,
                       unknown_heading().empty() ? "" : "; " + unknown_heading());
  }
  return "";
}

std::string CsvReader::unknown_heading() const {
  const std::vector<std::string> names = names_of(columns_, false);
  for (const std::string_view heading : cells_) {
    if (heading.empty() || column_named(columns_, heading) != kAbsent) continue;
    return fmt::format("unknown column {} (the columns are {}){}", excerpt(heading),
                       joined(names, ", "), suggestion(heading, names));
  }
  return "";
}

void CsvReader::check_headings() const {
  if (!unknown_heading().empty()) throw lines_.error(unknown_heading());
  for (std::size_t place = 0; place < cells_.size(); ++place) {
    if (!cells_[place].empty() && places_[column_named(columns_, cells_[place])] != place) {
      throw lines_.error(fmt::format("the column {} appears twice", excerpt(cells_[place])));
    }
  }
}

bool CsvReader::split_row(std::string_view line) {
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(line.size());
  for (std::size_t at = 0; at <= line.size(); ++at) {
    const std::size_t end = std::min(line.find(separator_, at), line.size());
    const std::string_view plain = trimmed(line.substr(at, end - at));
    if (!plain.starts_with('"')) {
      cells_.push_back(plain);
      at = end;
      continue;
    }
    const std::size_t first = unquoted_.size();
    bool in_quotes = true;
    for (at = plain.data() - line.data() + 1; at < line.size(); ++at) {
      if (!in_quotes && line[at] == separator_) break;
      if (line[at] == '"') in_quotes = !in_quotes;
      // Of a doubled quote, the second stands for itself.
      if (line[at] != '"' || in_quotes) unquoted_.push_back(line[at]);
    }
    if (in_quotes) return false;
    cells_.push_back(trimmed({unquoted_.data() + first, unquoted_.size() - first}));
  }
  return true;
}

void CsvReader::read_row(std::string_view line) {
  constexpr int kMaxLinesOfRow = 20;
  if (split_row(line)) return;
  const std::string unclosed = lines_.error("a quote is never closed").what();
  long_row_.assign(line.begin(), line.end());
  for (int lines = 1; !split_row({long_row_.data(), long_row_.size()}); ++lines) {
    const auto more = lines_.next();
    if (!more || lines == kMaxLinesOfRow) throw InputError(unclosed);
    long_row_.push_back('\n');
    long_row_.insert(long_row_.end(), more->begin(), more->end());
  }
}

bool CsvReader::is_comment(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#')) return false;
  const bool named_with_hash = line.size() > 1 && line[1] != ' ' && line[1] != '#';
  if (named_with_hash && split_row(line) && cells_.size() == width_ && !cells_.back().empty()) {
    throw lines_.error(
        "this could be a comment or a row; put a space after the # of a comment, or quotes round "
        "a cell that starts with #");
  }
  return true;
}

void CsvReader::replace_decimal_commas() {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (columns_[column].is_text || cell(column).find(',') == std::string_view::npos) continue;
    numbers_[column] = with_decimal_point(cell(column));
    cells_[places_[column]] = numbers_[column];
  }
}

bool CsvReader::next() {
  while (const auto line = lines_.next()) {
    if (is_comment(*line)) continue;
    read_row(*line);
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (cells_.empty()) continue;
    if (cells_.size() > width_) {
      throw lines_.error(
          fmt::format("the row has {} cells, but the header has {}", cells_.size(), width_));
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (columns_[column].required && cell(column).empty()) {
        throw lines_.error(fmt::format("the row has no {}", columns_[column].name));
      }
    }
    if (separator_ != ',' || !unquoted_.empty()) replace_decimal_commas();
    return true;
  }
  return false;
}

std::string_view CsvReader::cell(std::size_t column) const {
  return places_[column] < cells_.size() ? cells_[places_[column]] : std::string_view();
}

bool names_columns(std::string_view line, std::string_view one, std::string_view other) {
  const std::vector<std::string_view> cells = split(line, ",;\t|\"#");
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(cells, [&](std::string_view cell) {
      return cell.size() == name.size() && lower_case(cell) == name;
    });
  };
  return has(one) && has(other);
}

std::string csv_text(std::string_view text) {
  const bool is_formula =
      text.find_first_of("\t\r") == 0 || trimmed(text).find_first_of("=+-@") == 0;
  if (!is_formula && !text.starts_with('#') && text.find_first_of(",;\t\"\r\n") == text.npos) {
    return std::string(text);
  }
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace flitcube
