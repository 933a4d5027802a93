#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace flitcube {

// Its parser and printer are slow to compile, so only the functions below call them.
using Json = nlohmann::ordered_json;

// On one line, unless there is an `indent`. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json, int indent = -1);
// A single value without quotes; empty for null.
std::string plain_text(const Json& value);
// JSON that a user may have edited. Throws InputError, naming the file.
Json parse_json(const std::string& text, const std::string& file);
// A discarded value if `text` is no JSON.
Json json_or_discarded(const std::string& text);

}  // namespace flitcube
