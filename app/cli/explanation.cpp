#include "app/cli/explanation.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <vector>

#include "app/terminal/display.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

std::string short_value(const Json& value) {
  constexpr std::size_t kLongest = 20;
  if (value.is_object()) return "";
  if (value.is_array()) return "list of " + with_commas(value.size());
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  std::string text = json_text(value);
  return text.size() <= kLongest ? text : "text";
}

class KeyLines {
 public:
  explicit KeyLines(const Json& declarations)
      : declarations_(declarations.get<std::map<std::string, Json>>()) {}

  // `declared` is the prefix of the keys in the declarations, and `shown` that of their lines.
  void add(const Json& object, const std::string& declared, const std::string& shown) {
    for (const auto& entry : object.items()) {
      const std::string key = declared + entry.key();
      // Settings and coverage bins are names within a declared key, and no keys of their own.
      const auto figure = declarations_.find(key);
      if (figure == declarations_.end()) continue;
      const std::string name = shown + entry.key();
      const Json& value = entry.value();
      if (listed_.insert(key).second) {
        rows.push_back(
            {name, short_value(value), figure->second.at("unit"), figure->second.at("meaning")});
      }
      if (value.is_object()) add(value, key + ".", name + ".");
      if (!value.is_array()) continue;
      for (const Json& row : value) {
        if (row.is_object()) add(row, key + ".", name + "[].");
      }
    }
  }

  std::vector<std::vector<std::string>> rows{{"key", "value", "unit", "meaning"}};

 private:
  std::map<std::string, Json> declarations_;
  std::set<std::string> listed_;
};

}  // namespace

std::string explanation(const Json& result, const Json& declarations) {
  KeyLines lines(declarations);
  lines.add(result, "", "");
  return format_table(lines.rows);
}

}  // namespace flitcube
