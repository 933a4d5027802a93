#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/line_reader.h"

namespace flitcube {

struct IdleKey {
  std::string key;
  std::string reason;
};

// The `key = value;` statements of a BookSim file, over BookSim's defaults. It remembers which keys
// were asked for, so that none of the file's goes unmentioned.
class BookSimKeys {
 public:
  // Throws InputError for bad syntax, an unknown key, and a value that asks for what we lack.
  explicit BookSimKeys(LineReader lines);

  const std::string& text(const std::string& key);
  std::uint64_t integer(const std::string& key, std::uint64_t min, std::uint64_t max);
  double real(const std::string& key, double min, double max);
  bool flag(const std::string& key) { return integer(key, 0, 1) == 1; }
  std::size_t choice(const std::string& key, const std::vector<std::string>& choices);

  // Calls `parse` on the key's value, and says where that stands in any InputError.
  template <typename Parse>
  auto parse(const std::string& key, Parse&& parse_value) {
    try {
      return parse_value(text(key));
    } catch (const InputError& cause) {
      throw error(key, cause.what());
    }
  }
  InputError error(const std::string& key, std::string_view cause) const;

  const std::string& file_name() const { return file_name_; }
  // Of the keys in the file, those that were asked for or have the one value that we can honour.
  std::vector<std::string> honoured() const;
  std::vector<IdleKey> without_effect() const;

 private:
  struct Entry {
    std::string value;
    // 0 for a default.
    std::uint64_t line = 0;
    bool honoured = false;
    const char* idle_reason = "does not apply, given the file's other keys";
  };

  void assign(std::string_view statement, std::uint64_t line);
  void refuse_what_we_lack();

  std::string file_name_;
  std::map<std::string, Entry> entries_;
};

}  // namespace flitcube
