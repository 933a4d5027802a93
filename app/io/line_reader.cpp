#include "app/io/line_reader.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "app/terminal/program_context.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr unsigned kChunkBytes = 1 << 16;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace

struct LineReader::Source {
  std::string name;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file{nullptr, gzclose};
  std::string buffer;
  std::size_t start = 0;
  std::uint64_t line = 0;
  bool after_carriage_return = false;
  std::optional<WorkPhase> phase;
  // As stored; 0 if unknown.
  std::uint64_t file_bytes = 0;

  // Drops the lines already given and reads on; false at the end.
  bool refill() {
    if (!file) return false;
    buffer.erase(0, start);
    start = 0;
    const std::size_t kept = buffer.size();
    buffer.resize(kept + kChunkBytes);
    const int count = gzread(file.get(), buffer.data() + kept, kChunkBytes);
    buffer.resize(kept + std::max(count, 0));
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) {
      throw InputError(fmt::format(
          "cannot read {}: {}", name,
          status == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged or truncated"));
    }
    if (count <= 0) phase.reset();
    if (phase) phase->advance(gzoffset(file.get()), file_bytes);
    return count > 0;
  }

  // The length of the line at `start`: up to a line ending, a NUL, the limit or the end.
  std::size_t measure_line() {
    std::size_t length = 0;
    do {
      length += std::strcspn(buffer.c_str() + start + length, "\r\n");
    } while (start + length == buffer.size() && length <= kMaxLineBytes && refill());
    return length;
  }

  bool has_more() { return start < buffer.size() || refill(); }
};

LineReader::LineReader(std::unique_ptr<Source> source) : source_(std::move(source)) {}
LineReader::LineReader(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

LineReader::LineReader(const std::filesystem::path& path) : source_(std::make_unique<Source>()) {
  program_context().on_input(path);
  source_->name = path.string();
  source_->phase.emplace(program_context(), "reading " + excerpt(path.filename().string()));
  std::error_code has_no_size;
  if (const auto size = file_size(path, has_no_size); !has_no_size) source_->file_bytes = size;
  source_->file.reset(gzopen(path.c_str(), "rbe"));
  if (!source_->file) {
    throw InputError(fmt::format("cannot read {}: {}", name(), std::strerror(errno)));
  }
  gzbuffer(source_->file.get(), kChunkBytes);
}

LineReader LineReader::from_text(std::string name, std::string text) {
  auto source = std::make_unique<Source>();
  source->name = std::move(name);
  source->buffer = std::move(text);
  return LineReader(std::move(source));
}

std::optional<std::string_view> LineReader::next() {
  Source& source = *source_;
  if (source.after_carriage_return && source.has_more() && source.buffer[source.start] == '\n') {
    ++source.start;
  }
  source.after_carriage_return = false;
  if (!source.has_more()) return std::nullopt;

  const std::size_t length = source.measure_line();
  std::string_view text(source.buffer.data() + source.start, length);
  ++source.line;
  source.start += length;
  if (length > kMaxLineBytes) throw error("the line is longer than the limit of 1 MiB");
  if (source.start < source.buffer.size()) {
    const char ending = source.buffer[source.start++];
    if (ending == '\0') {
      throw error(
          "this is UTF-16 or a binary file, such as a workbook; save it as UTF-8 text or CSV");
    }
    source.after_carriage_return = ending == '\r';
  }
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text;
}

std::string LineReader::rest(std::size_t max_bytes,
                             const std::function<void(std::string_view)>& visit) {
  std::string text;
  while (const auto line = next()) {
    if (text.size() > max_bytes) {
      throw error(fmt::format("the file is past the limit of {} MiB", max_bytes >> 20));
    }
    if (visit) visit(*line);
    text.append(*line).push_back('\n');
  }
  return text;
}

const std::string& LineReader::name() const { return source_->name; }
std::uint64_t LineReader::line() const { return source_->line; }

InputError LineReader::error(std::string_view cause) const {
  return InputError(fmt::format("{}:{}: {}", name(), std::max<std::uint64_t>(line(), 1), cause));
}

}  // namespace flitcube
