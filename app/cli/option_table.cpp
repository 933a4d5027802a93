#include "app/cli/option_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {

std::string located(const ValueForm& form, const std::string& value,
                    const std::filesystem::path& folder) {
  const std::string& prefix = form.file_prefix;
  if (form.file != FileRole::kInput || !value.starts_with(prefix)) return value;
  const std::filesystem::path beside = folder / value.substr(prefix.size());
  std::error_code error;
  return std::filesystem::exists(beside, error) ? prefix + beside.string() : value;
}

OptionTable::OptionTable(const TomlValue& table, Options& options,
                         const std::filesystem::path& folder, const std::string& what,
                         const std::function<bool(const TomlValue&)>& take)
    : origin_(table.origin) {
  std::vector<std::string> keys;
  for (const Binding& binding : options.bindings) {
    keys.push_back(binding.option.key());
    origins_[binding.option.name];
  }
  std::vector<std::string> seen;
  for (const TomlValue& entry : table.table()) {
    std::string key = entry.key;
    std::ranges::replace(key, '_', '-');
    if (std::ranges::count(seen, key) != 0) throw entry.error(excerpt(key) + " is given twice");
    seen.push_back(key);
    const auto found = std::ranges::find(keys, key);
    if (found == keys.end()) {
      if (take && take(entry)) continue;
      throw entry.error(
          fmt::format("{} has no key {}{}", what, excerpt(entry.spelling), suggestion(key, keys)));
    }
    Binding& binding = options.bindings[found - keys.begin()];
    if (binding.option.kind == Option::Kind::kFlag && !entry.boolean()) continue;
    origins_[binding.option.name] = entry.origin;
    binding.given = located(binding.option.form, entry.scalar(), folder);
    locating([&] { binding.store(*binding.given); });
  }
  for (const Binding& binding : options.bindings) {
    if (binding.option.is_required && !binding.given)
      throw table.error(fmt::format("{} needs {}", what, binding.option.key()));
    for (const Option::Rule& rule : binding.option.rules) {
      const auto other = origins_.find(rule.other);
      const bool has_other = other != origins_.end() && !other->second.empty();
      if (binding.given && has_other != rule.is_needed) throw error(rule.message);
    }
  }
}

InputError OptionTable::error(const std::string& cause) const {
  std::string text = cause;
  std::string origin;
  for (std::size_t at = text.find("--"); at != std::string::npos; at = text.find("--", at + 1)) {
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at);
    const auto option = origins_.find(text.substr(at, end - at));
    if (option == origins_.end()) continue;
    if (origin.empty()) origin = option->second;
    text.erase(at, 2);
  }
  return InputError(fmt::format("{}: {}", origin.empty() ? origin_ : origin, text));
}

}  // namespace flitcube
