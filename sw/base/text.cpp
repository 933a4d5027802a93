#include "sw/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
// Up to here a double holds every whole number.
constexpr double kMaxExactReal = 0x1p53;

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

template <typename Number>
std::optional<Number> whole_text_as(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<std::uint64_t> as_integer(std::string_view text) {
  if (const auto integer = whole_text_as<std::uint64_t>(text)) return integer;
  const auto real = whole_text_as<double>(text);
  if (!real || !(*real >= 0 && *real <= kMaxExactReal) || *real != std::floor(*real)) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(*real);
}

// `1.000` is one in London and a thousand in Berlin.
bool may_group_thousands(std::string_view text) {
  const std::size_t point = text.find('.');
  return point >= 1 && point <= 3 && text[0] != '0' && text.substr(point) == ".000";
}

// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1), old(older), row(older);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] != to[j - 1])});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    if (is_blank(text.front())) {
      text.remove_prefix(1);
    } else if (is_blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view piece = trimmed(text.substr(start, end - start));
    if (!piece.empty()) pieces.push_back(piece);
    start = end + 1;
  }
  return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxShown = 60;
  std::string shown(text.substr(0, kMaxShown));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > kMaxShown ? "..." : "");
}

std::string with_decimal_point(std::string_view cell) {
  constexpr std::string_view kDigits = "0123456789";
  std::string text(cell);
  const std::size_t comma = text.find(',');
  if (comma == text.npos || text.find_first_of(",.", comma + 1) != text.npos) return text;
  const std::size_t start = text.find_first_not_of("+-");
  const std::size_t decimals =
      std::min(text.find_first_not_of(kDigits, comma + 1), text.size()) - comma - 1;
  if (start == comma || text.find_first_not_of(kDigits, start) != comma || decimals == 0)
    return text;
  const bool may_be_thousands = decimals == 3 && comma - start <= 3 && text[start] != '0';
  if (!may_be_thousands) text[comma] = '.';
  return text;
}

std::uint64_t parse_integer(std::string_view text, std::string_view what, std::uint64_t min,
                            std::uint64_t max) {
  text = trimmed(text);
  const auto number = as_integer(text);
  if (!number || *number < min || *number > max) {
    throw InputError(fmt::format("{} is {}; it must be a whole number from {} to {}", what,
                                 text.empty() ? "empty" : excerpt(text), min, max));
  }
  if (text.ends_with(".000") && may_group_thousands(text)) {
    throw InputError(fmt::format("{0} is {1}, which could mean {2} or {2}000; write one of those",
                                 what, excerpt(text), *number));
  }
  return *number;
}

double parse_real(std::string_view text, std::string_view what, double min, double max) {
  text = trimmed(text);
  const auto number = whole_text_as<double>(text);
  if (!number || !(*number >= min && *number <= max)) {
    throw InputError(fmt::format("{} is {}; it must be a number from {} to {}{}", what,
                                 text.empty() ? "empty" : excerpt(text), min, max,
                                 text.find(',') == text.npos ? "" : ", with a point and no comma"));
  }
  return *number;
}

std::uint64_t parse_bytes(std::string_view text, std::string_view what, std::uint64_t max) {
  // clang-format off
  static constexpr std::array<std::pair<std::string_view, double>, 12> kUnits{{
      {"", 1}, {"b", 1}, {"byte", 1}, {"bytes", 1},
      {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12},
      {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}}};
  // clang-format on
  text = trimmed(text);
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  if (digits == text.size()) return parse_integer(text, what, 0, max);

  const std::string name = lower_case(trimmed(text.substr(digits)));
  const auto unit = std::ranges::find(kUnits, name, [](const auto& entry) { return entry.first; });
  const auto number = whole_text_as<double>(text.substr(0, digits));
  if (unit == kUnits.end() || !number || *number < 0) {
    throw InputError(
        fmt::format("{} is {}; it must be a size such as 512, 100KB (1,000 bytes each) or 1.5MiB",
                    what, excerpt(text)));
  }
  const double bytes = std::round(*number * unit->second);
  if (!(bytes <= std::min(static_cast<double>(max), kMaxExactReal))) {
    throw InputError(
        fmt::format("{} is {}; the limit is {} bytes", what, excerpt(text), with_commas(max)));
  }
  if (unit->second == 1 && bytes != *number) {
    throw InputError(fmt::format("{} is {}; it must be whole bytes", what, excerpt(text)));
  }
  return static_cast<std::uint64_t>(bytes);
}

std::size_t parse_choice(std::string_view text, std::string_view what,
                         const std::vector<std::string>& choices) {
  const std::string word = lower_case(trimmed(text));
  const auto found = std::ranges::find(choices, word, lower_case);
  if (found == choices.end()) {
    throw InputError(fmt::format("{} is {}; it must be one of {}{}", what, excerpt(text),
                                 joined(choices, ", "), suggestion(word, choices)));
  }
  return found - choices.begin();
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kMaxWord = 100;
  const std::string typed = lower_case(word.substr(0, kMaxWord));
  const std::string* nearest = nullptr;
  // In half edits, so that a part of a name ranks between one slip and two.
  std::size_t least = 2 * std::clamp<std::size_t>(typed.size() / 3, 1, 3) + 2;
  for (const std::string& candidate : candidates) {
    const std::string name = lower_case(candidate);
    const std::string last_part = name.substr(name.rfind('.') + 1);
    std::size_t distance = 2 * edit_distance(typed, name);
    if (typed.size() >= 3 && name.find(typed) != name.npos) {
      distance = std::min<std::size_t>(distance, 3);
    }
    if (last_part != name) {
      const std::string typed_part = typed.substr(typed.rfind('.') + 1);
      distance = std::min(distance, 2 * edit_distance(typed_part, last_part) + 1);
    }
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? fmt::format("; did you mean {}?", *nearest) : "";
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace flitcube
