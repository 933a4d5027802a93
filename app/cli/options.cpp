#include "app/cli/options.h"

#include <fmt/format.h>

#include "sw/base/text.h"

namespace flitcube {

std::string Option::key() const { return lower_case(name.substr(name.find_first_not_of('-'))); }

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::needs(std::string other, std::string message) {
  rules.push_back({std::move(other), true, std::move(message)});
  return *this;
}

Option& Option::excludes(const std::vector<std::string>& others, std::string_view message) {
  for (const std::string& other : others) {
    rules.push_back({other, false, fmt::format(fmt::runtime(message), other)});
  }
  return *this;
}

Option& Options::flag(std::string_view name, bool& member, std::string_view help) {
  Option& option = bind(name, help, {}, [&member](const std::string&) { member = true; });
  option.kind = Option::Kind::kFlag;
  return option;
}

Option& Options::bind(std::string_view name, std::string_view help, const ValueForm& form,
                      std::function<void(const std::string&)> store) {
  bindings.push_back(
      {{.name = std::string(name), .help = std::string(help), .form = form}, std::move(store)});
  return bindings.back().option;
}

}  // namespace flitcube
