#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "app/cli/options.h"
#include "app/io/toml_file.h"

namespace flitcube {

// An input beside a TOML file in `folder` wins over one in the working directory.
std::string located(const ValueForm& form, const std::string& value,
                    const std::filesystem::path& folder);

// A TOML table that gives options, named without their dashes.
class OptionTable {
 public:
  // Stores each value, and checks the options' rules. `take` gets the other keys, and says if it
  // knows them. Throws InputError, with the line, for anything else; that calls the table `what`.
  OptionTable(const TomlValue& table, Options& options, const std::filesystem::path& folder,
              const std::string& what, const std::function<bool(const TomlValue&)>& take = nullptr);

  // `cause` at the line of the first option that it names, or else of the table.
  InputError error(const std::string& cause) const;

  // Calls `read`, and passes any InputError through error().
  template <typename Read>
  decltype(auto) locating(Read&& read) const {
    try {
      return read();
    } catch (const InputError& cause) {
      throw error(cause.what());
    }
  }

 private:
  std::string origin_;
  // By option, given or not.
  std::map<std::string, std::string> origins_;
};

}  // namespace flitcube
