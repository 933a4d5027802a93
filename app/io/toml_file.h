#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/line_reader.h"
#include "sw/base/input_error.h"

namespace flitcube {

// A value of a TOML file that knows where it was written.
struct TomlValue {
  enum class Kind : std::uint8_t { kScalar, kList, kTable };

  Kind kind = Kind::kScalar;
  // In its table, in lower case.
  std::string key;
  // Of a scalar, as it would be typed on a command line.
  std::string text;
  // Of a list or table, in the order of the file.
  std::vector<TomlValue> items;
  // "FILE:LINE".
  std::string origin;
  // The key as it was written.
  std::string spelling;

  InputError error(std::string_view cause) const;

  // Calls `parse`, and puts the origin before any InputError that lacks it.
  template <typename Parse>
  decltype(auto) located(Parse&& parse) const {
    try {
      return parse();
    } catch (const InputError& cause) {
      if (std::string_view(cause.what()).starts_with(origin)) throw;
      throw error(cause.what());
    }
  }

  // Each throws InputError for a value of another kind.
  const std::string& scalar() const;
  bool boolean() const;
  const std::vector<TomlValue>& table() const;
  // Of `[[key]]`.
  const std::vector<TomlValue>& tables() const;

  // An entry of a table. For a missing one, find() gives null and at() throws InputError.
  const TomlValue* find(std::string_view name) const;
  const TomlValue& at(std::string_view name) const;
  // Throws InputError if the table has any other key.
  void require_keys(const std::vector<std::string>& known) const;

  // The scalars and lists of a table and the tables within it, under dotted keys.
  std::vector<TomlValue> flattened() const;
};

TomlValue read_toml(LineReader lines);

}  // namespace flitcube
