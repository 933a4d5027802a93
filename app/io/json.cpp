#include "app/io/json.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"

namespace flitcube {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string plain_text(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

Json parse_json(const std::string& text, const std::string& file) {
  constexpr int kMaxDepth = 16;
  try {
    return Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kMaxDepth) throw InputError(file + ": values are nested more than 16 deep");
      return true;
    });
  } catch (const Json::exception& error) {
    const std::string cause = error.what();
    throw InputError(fmt::format("{}:{}", file, cause.substr(cause.find(']') + 1)));
  }
}

Json json_or_discarded(const std::string& text) { return Json::parse(text, nullptr, false); }

}  // namespace flitcube
