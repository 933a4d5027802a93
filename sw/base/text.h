#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Values as users type them. Each parser throws InputError, with `what` naming the value.
namespace flitcube {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// The trimmed pieces between any of `separators`, empty ones left out.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& pieces, std::string_view separator);
// Users' text for a message: in quotes, cut short, without control characters.
std::string excerpt(std::string_view text);

// A cell of a table such as `12,5` or `1,5 KiB`, with a point for its comma. Any other stays as it
// is, and so does `1,500`, which may group thousands.
std::string with_decimal_point(std::string_view cell);

// Takes `1000`, `1000.0` and `1e3`.
std::uint64_t parse_integer(std::string_view text, std::string_view what, std::uint64_t min,
                            std::uint64_t max);
double parse_real(std::string_view text, std::string_view what, double min, double max);
// Takes `512`, `100KB` (1,000 bytes) and `1.5 MiB`.
std::uint64_t parse_bytes(std::string_view text, std::string_view what, std::uint64_t max);
// The index of `text` among `choices`, in any letter case.
std::size_t parse_choice(std::string_view text, std::string_view what,
                         const std::vector<std::string>& choices);

// "; did you mean X?" for the candidate nearest to `word`, or "" if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

// For people: `1,234,567`.
std::string with_commas(std::uint64_t number);

}  // namespace flitcube
