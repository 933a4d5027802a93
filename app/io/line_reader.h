#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sw/base/input_error.h"

namespace flitcube {

// The lines of a text file of any length, plain or gzipped, with any line ending and without a BOM.
// A file that is unreadable, truncated, not text or has a line past kMaxLineBytes is an InputError.
class LineReader {
 public:
  static constexpr std::size_t kMaxLineBytes = 1 << 20;

  explicit LineReader(const std::filesystem::path& path);
  static LineReader from_text(std::string name, std::string text);
  LineReader(LineReader&&) noexcept;
  ~LineReader();

  // Valid until the next call; nothing at the end.
  std::optional<std::string_view> next();

  // The lines that are left, each with a line feed. `visit` sees each. Throws InputError past
  // `max_bytes`, which are whole MiB.
  std::string rest(std::size_t max_bytes,
                   const std::function<void(std::string_view)>& visit = nullptr);

  const std::string& name() const;
  // Of the line that next() last gave, from 1.
  std::uint64_t line() const;
  // "FILE:LINE: cause".
  InputError error(std::string_view cause) const;

  // Calls `parse`, and puts the file and line before any InputError that it throws.
  template <typename Parse>
  decltype(auto) at_line(Parse&& parse) const {
    try {
      return parse();
    } catch (const InputError& cause) {
      throw error(cause.what());
    }
  }

 private:
  struct Source;
  explicit LineReader(std::unique_ptr<Source> source);
  std::unique_ptr<Source> source_;
};

}  // namespace flitcube
