#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/input_error.h"
#include "tb/io/line_reader.h"

namespace flitcube {

// A value of a TOML file that knows where it was written.
struct TomlValue {
  enum class Kind : std::uint8_t { kScalar, kList, kTable };

  Kind kind = Kind::kScalar;
  // In its table.
  std::string key;
  // Of a scalar, as it would be typed on a command line.
  std::string text;
  // Of a list or table, in the order of the file.
  std::vector<TomlValue> items;
  // "FILE:LINE".
  std::string origin;

  InputError error(std::string_view cause) const;

  // Each throws InputError for a value of another kind.
  const std::string& scalar() const;
  const std::vector<TomlValue>& table() const;

  // The scalars and lists of a table and the tables within it, under dotted keys.
  std::vector<TomlValue> flattened() const;
};

TomlValue read_toml(LineReader lines);

}  // namespace flitcube
