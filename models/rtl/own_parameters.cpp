#include "models/rtl/own_parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kLongestValue = 256;
constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kHexadecimalDigits = "0123456789abcdef";

bool is_in_a_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// Takes a name or one other character from the front of `text`. Comments and strings give "".
std::string_view take_token(std::string_view& text) {
  for (const auto& [open, close] :
       {std::pair<std::string_view, std::string_view>{"//", "\n"}, {"/*", "*/"}, {"\"", "\""}}) {
    if (!text.starts_with(open)) continue;
    const std::size_t end = text.find(close, open.size());
    text.remove_prefix(end == text.npos ? text.size() : end + close.size());
    return {};
  }
  const std::size_t name = std::ranges::find_if_not(text, is_in_a_name) - text.begin();
  const std::string_view token = text.substr(0, std::max<std::size_t>(name, 1));
  text.remove_prefix(token.size());
  return token;
}

// A declaration ends in a default, and its name is the last before that outside any brackets.
void add_declared(std::string_view text, std::vector<std::string>& names) {
  bool in_declaration = false;
  bool in_default = false;
  int depth = 0;
  std::string_view name;
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    if (token == "parameter") {
      in_declaration = true;
      in_default = false;
      depth = 0;
    }
    if (!in_declaration || token.empty()) continue;
    depth += int{token == "(" || token == "[" || token == "{"};
    depth -= int{token == ")" || token == "]" || token == "}"};
    if (depth > 0) continue;
    if (token == "=" && !in_default) names.emplace_back(name);
    if (is_in_a_name(token[0])) name = token;
    in_default = token == "=" || (in_default && token != ",");
    in_declaration = depth == 0 && token != ";" && token != "localparam";
  }
}

bool is_made_of(std::string_view text, std::string_view digits) {
  return !text.empty() && text.find_first_not_of(digits) == text.npos;
}

// Such as `8'hff`, in lower case.
bool is_sized_number(std::string_view text) {
  const std::size_t tick = text.find('\'');
  if (tick > 4 || text[0] == '0' || !is_made_of(text.substr(0, tick), kDecimalDigits)) return false;
  for (const auto& [base, radix] : {std::pair{"'b", 2}, {"'o", 8}, {"'d", 10}, {"'h", 16}}) {
    if (text.substr(tick, 2) != base) continue;
    return is_made_of(text.substr(tick + 2), kHexadecimalDigits.substr(0, radix));
  }
  return false;
}

bool is_fraction(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t point = text.find('.');
  return point != text.npos && is_made_of(text.substr(0, point), kDecimalDigits) &&
         is_made_of(text.substr(point + 1), kDecimalDigits);
}

bool is_plain_string(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_in_a_name(c) || c == '-' || c == '.'; });
}

// Empty if `value` is none of the kinds.
std::string literal_of(std::string_view value) {
  if (value.empty() || value.size() > kLongestValue) return {};
  std::string lower = lower_case(value);
  const char* const end = value.data() + value.size();
  std::int64_t whole = 0;
  if (const auto read = std::from_chars(value.data(), end, whole);
      read.ec == std::errc{} && read.ptr == end) {
    // A number without a size has only 32 bits.
    if (std::in_range<std::int32_t>(whole)) return std::to_string(whole);
    return fmt::format("64'sh{:x}", static_cast<std::uint64_t>(whole));
  }
  if (lower.starts_with("0x") && is_made_of(lower.substr(2), kHexadecimalDigits)) {
    return fmt::format("{}'h{}", 4 * (lower.size() - 2), lower.substr(2));
  }
  if (is_sized_number(lower) || is_fraction(lower)) return lower;
  // As strings these would both be true.
  if (lower == "true" || lower == "false") return lower == "true" ? "1" : "0";

  const bool is_quoted = value.size() >= 2 && value.front() == '"' && value.back() == '"';
  if (is_quoted) value = value.substr(1, value.size() - 2);
  const bool is_a_word = is_quoted || std::isalpha(static_cast<unsigned char>(value[0])) != 0;
  return is_a_word && is_plain_string(value) ? fmt::format("\"{}\"", value) : "";
}

}  // namespace

std::vector<std::string> declared_parameters(const SourceFiles& sources) {
  std::vector<std::string> names;
  for (const auto& [file, text] : sources) {
    if (file == "flitcube_router.sv" || file.ends_with("vh")) add_declared(text, names);
  }
  return names;
}

std::string parameter_literal(std::string_view name, std::string_view value) {
  std::string literal = literal_of(value);
  if (!literal.empty()) return literal;
  throw InputError(
      fmt::format("{} is {}; it must be a number, such as 12, -3, 0.5, 0xff or 4'b1010, or a word "
                  "of letters, digits, '_', '-' and '.' that starts with a letter",
                  name, excerpt(value)));
}

}  // namespace flitcube
