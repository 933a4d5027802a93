#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/config/config.h"

namespace flitcube {

// One member of Config, as users know it. Files, --set, the help, the JSON, the RTL's parameters
// and the random tests all read these.
struct ConfigKey {
  struct Whole {
    std::uint64_t min = 0;
    std::uint64_t max = 0;
    // Users may write `none` for 0.
    bool takes_none = false;
  };
  struct Real {
    double min = 0;
    double max = 0;
  };
  struct Choice {
    std::vector<std::string> names;
    // Of further values, which the program gives the member and users cannot.
    std::vector<std::string> derived_names;
  };
  struct Flag {};

  // A choice is its name.
  using Value = std::variant<std::uint64_t, double, std::string, bool>;

  // Such as `router.vcs`.
  std::string name;
  std::variant<Whole, Real, Choice, Flag> values;
  std::string help;

  Value get(const Config& config) const;
  // As a user would type it.
  std::string text(const Config& config) const;
  // Throws InputError, naming the key, unless `typed` is one of its values.
  void set(Config& config, std::string_view typed) const;
  // Such as `1 to 8`.
  std::string range() const;
  bool has_default(const Config& config) const { return read(config) == read(Config{}); }

  // The member's bits; of a choice, its index among the names.
  std::uint64_t (*read)(const Config&) = nullptr;
  void (*write)(Config&, std::uint64_t) = nullptr;
};

// In the order of the manual and the JSON.
const std::vector<ConfigKey>& config_keys();
// Null if there is none.
const ConfigKey* find_config_key(std::string_view name);

// Throws InputError if the routers have no virtual network of that number.
void require_vnet(const RouterConfig& router, unsigned vnet);

}  // namespace flitcube
