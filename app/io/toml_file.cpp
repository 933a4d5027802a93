#include "app/io/toml_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxTomlBytes = 1 << 20;
// Each dot of a key nests a table, and toml++ recurses through those without a limit.
constexpr std::ptrdiff_t kMaxTomlDots = 10'000;
constexpr unsigned kMaxTomlDepth = 16;

std::string whole_text(LineReader& lines) {
  std::string text;
  std::ptrdiff_t dots = 0;
  while (const auto line = lines.next()) {
    text.append(*line).push_back('\n');
    dots += std::ranges::count(*line, '.');
    if (text.size() > kMaxTomlBytes || dots > kMaxTomlDots) {
      throw lines.error("a TOML file may have at most 1 MiB, with at most 10,000 dots");
    }
  }
  return text;
}

std::string scalar_text(const toml::node& node, const TomlValue& value) {
  if (const auto* text = node.as_string()) {
    if (text->get().find('\0') != std::string::npos) throw value.error("the text holds a NUL");
    return text->get();
  }
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  throw value.error(fmt::format("{} is a date or time; put text in quotes", excerpt(value.key)));
}

TomlValue convert(const toml::node& node, std::string_view key, const std::string& file,
                  unsigned depth) {
  TomlValue value{.key = lower_case(key),
                  .origin = fmt::format("{}:{}", file, std::max(node.source().begin.line, 1U)),
                  .spelling = std::string(key)};
  if (depth > kMaxTomlDepth) throw value.error("values are nested more than 16 deep");
  if (const auto* table = node.as_table()) {
    value.kind = TomlValue::Kind::kTable;
    std::vector<const toml::key*> keys;
    for (const auto& entry : *table) keys.push_back(&entry.first);
    std::sort(keys.begin(), keys.end(), [](const toml::key* one, const toml::key* other) {
      return one->source().begin < other->source().begin;
    });
    for (const toml::key* name : keys) {
      value.items.push_back(convert(*table->get(name->str()), name->str(), file, depth + 1));
    }
  } else if (const auto* list = node.as_array()) {
    value.kind = TomlValue::Kind::kList;
    for (const toml::node& item : *list) value.items.push_back(convert(item, key, file, depth + 1));
  } else {
    value.text = scalar_text(node, value);
  }
  return value;
}

}  // namespace

InputError TomlValue::error(std::string_view cause) const {
  return InputError(fmt::format("{}: {}", origin, cause));
}

const std::string& TomlValue::scalar() const {
  if (kind != Kind::kScalar) throw error(excerpt(key) + " must be a single value");
  return text;
}

const std::vector<TomlValue>& TomlValue::table() const {
  if (kind != Kind::kTable) throw error(excerpt(key) + " must be a table");
  return items;
}

bool TomlValue::boolean() const {
  return located([&] { return parse_choice(scalar(), key, {"false", "true"}) == 1; });
}

const std::vector<TomlValue>& TomlValue::tables() const {
  const auto is_table = [](const TomlValue& item) { return item.kind == Kind::kTable; };
  if (kind != Kind::kList || items.empty() || !std::ranges::all_of(items, is_table)) {
    throw error(fmt::format("write each {0} as a table under [[{0}]]", key));
  }
  return items;
}

const TomlValue* TomlValue::find(std::string_view name) const {
  const auto found = std::ranges::find(table(), name, &TomlValue::key);
  return found == items.end() ? nullptr : &*found;
}

const TomlValue& TomlValue::at(std::string_view name) const {
  if (const TomlValue* entry = find(name)) return *entry;
  for (const TomlValue& item : items) {
    const std::string nearest = suggestion(item.key, {std::string(name)});
    if (!nearest.empty()) throw item.error("unknown key " + excerpt(item.key) + nearest);
  }
  throw error(fmt::format("the key '{}' is missing", name));
}

void TomlValue::require_keys(const std::vector<std::string>& known) const {
  for (const TomlValue& item : table()) {
    item.located([&] { parse_choice(item.key, key.empty() ? "a key" : "a key of " + key, known); });
  }
}

std::vector<TomlValue> TomlValue::flattened() const {
  std::vector<TomlValue> leaves;
  for (const TomlValue& item : table()) {
    if (item.kind != Kind::kTable) {
      leaves.push_back(item);
      continue;
    }
    for (TomlValue& leaf : item.flattened()) {
      leaf.key = item.key + "." + leaf.key;
      leaves.push_back(std::move(leaf));
    }
  }
  return leaves;
}

TomlValue read_toml(LineReader lines) {
  const std::string text = whole_text(lines);
  try {
    return convert(toml::parse(text), "", lines.name(), 0);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML: {}", lines.name(),
                                 error.source().begin.line, error.description()));
  }
}

}  // namespace flitcube
