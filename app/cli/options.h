#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "app/cli/values.h"

namespace flitcube {

struct SharedOptions;

// All that is known of an option. Only arguments.cpp hands it to CLI11, which is slow to compile.
struct Option {
  enum class Kind : std::uint8_t { kValue, kFlag, kRepeated };

  // That `other` must, or must not, be given too, and the message if that is not so.
  struct Rule {
    std::string other;
    bool is_needed = false;
    std::string message;
  };

  // `--from`; or `FILE`, for a positional argument.
  std::string name;
  std::string help;
  Kind kind = Kind::kValue;
  ValueForm form;
  bool is_required = false;
  bool is_shared = false;
  std::vector<Rule> rules;

  // As a key of a sweep: in lower case, without its dashes.
  std::string key() const;

  Option& required();
  Option& needs(std::string other, std::string message);
  // `{}` in the message stands for the other option.
  Option& excludes(const std::vector<std::string>& others, std::string_view message);
};

// An option, tied to the member that takes its value.
struct Binding {
  Option option;
  std::function<void(const std::string&)> store;
  // As the user last typed it.
  std::optional<std::string> given;
};

// A member with a default, where it matters whether the user chose the value.
template <typename T>
struct Defaulted {
  T value;
  bool given = false;
};

// Declares options. A member's type says whether its option is optional or repeatable, and its
// present value is the default. The returned option is valid until the next is declared.
class Options {
 public:
  Option& flag(std::string_view name, bool& member, std::string_view help);

  template <typename Member, typename T>
  Option& add(std::string_view name, Member& member, const Values<T>& values,
              std::string_view help) {
    Option& option = bind(name, help, values.form,
                          [&member, parse = values.parse, what = std::string(name)](
                              const std::string& text) { assign(member, parse(text, what)); });
    if constexpr (std::is_same_v<Member, std::vector<T>>) {
      option.kind = Option::Kind::kRepeated;
    } else if constexpr (requires { member.given; }) {
      option.form.fallback = values.show(member.value);
    } else if constexpr (!requires { member.has_value(); }) {
      if (values.show) option.form.fallback = values.show(member);
    }
    return option;
  }

  std::vector<Binding> bindings;
  // For a command whose input file holds settings and more options.
  std::function<void(Options&, SharedOptions&)> after_parsing;

 private:
  template <typename Member, typename T>
  static void assign(Member& member, T value) {
    if constexpr (std::is_same_v<Member, std::vector<T>>) {
      member.push_back(std::move(value));
    } else if constexpr (requires { member.given; }) {
      member = {std::move(value), true};
    } else {
      member = std::move(value);
    }
  }

  Option& bind(std::string_view name, std::string_view help, const ValueForm& form,
               std::function<void(const std::string&)> store);
};

}  // namespace flitcube
