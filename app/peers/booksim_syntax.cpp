#include "app/peers/booksim_syntax.h"

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// In `network_file = nets//ring;` the slashes are part of a path.
std::string_view without_comment(std::string_view line) {
  for (std::size_t from = 0;;) {
    const std::size_t slashes = line.find("//", from);
    if (slashes == std::string_view::npos) return line;
    const std::string_view before = line.substr(0, slashes);
    const std::string_view statement = before.substr(before.rfind(';') + 1);
    const std::string_view key = trimmed(statement.substr(0, statement.find('=')));
    from = line.find_first_of(" \t;", slashes);
    const bool is_path = (key.ends_with("_file") || key.ends_with("_out")) &&
                         before.find_last_of(" \t=") + 1 != slashes &&
                         from != std::string_view::npos && line[from] == ';';
    if (!is_path) return before;
  }
}

bool is_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  return equals != std::string_view::npos && equals == text.rfind('=') && equals != 0 &&
         equals + 1 != text.size();
}

bool goes_on_with(std::string_view begun, std::string_view piece) {
  if (begun.find('=') == std::string_view::npos) return piece.starts_with('=');
  const bool is_open = begun.ends_with('=') || begun.ends_with(',') || begun.ends_with('{') ||
                       piece.starts_with(',') || piece.starts_with('}');
  return is_open && piece.find('=') == std::string_view::npos;
}

}  // namespace

std::string_view BookSimStatement::key() const {
  return is_assignment(text) ? trimmed(std::string_view(text).substr(0, text.find('='))) : "";
}

std::string_view BookSimStatement::value() const {
  return is_assignment(text) ? trimmed(std::string_view(text).substr(text.find('=') + 1)) : "";
}

void for_each_statement(LineReader& lines,
                        const std::function<void(const BookSimStatement&)>& visit) {
  BookSimStatement begun;
  const auto finish = [&] {
    if (!begun.text.empty()) visit(begun);
    begun = {};
  };
  while (const auto line = lines.next()) {
    for (std::string_view rest = without_comment(*line); !rest.empty();) {
      const std::size_t end = std::min(rest.find(';'), rest.size());
      if (const std::string_view piece = trimmed(rest.substr(0, end)); !piece.empty()) {
        if (begun.text.size() > LineReader::kMaxLineBytes || !goes_on_with(begun.text, piece)) {
          finish();
        }
        if (begun.text.empty()) begun.line = lines.line();
        begun.text += piece;
      }
      if (end < rest.size()) finish();
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  finish();
}

std::vector<std::string> booksim_items(std::string_view value) {
  if (value.empty()) return {};
  if (!value.starts_with('{')) return {std::string(value)};
  std::vector<std::string> items;
  std::size_t start = 1;
  std::size_t depth = 0;
  for (std::size_t at = 1; at <= value.size(); ++at) {
    const char letter = at < value.size() ? value[at] : ',';
    if (letter == '{') {
      ++depth;
    } else if (letter == '}' && depth > 0) {
      --depth;
    } else if ((depth == 0 && (letter == ',' || letter == '}')) || at == value.size()) {
      const std::string_view item = trimmed(value.substr(start, at - start));
      if (!item.empty()) items.emplace_back(item);
      start = at + 1;
    }
  }
  return items;
}

BookSimCall::BookSimCall(std::string_view value) {
  const std::size_t open = std::min(value.find('('), value.size());
  name = lower_case(trimmed(value.substr(0, open)));
  std::string_view inner = value.substr(std::min(open + 1, value.size()));
  inner = trimmed(inner.substr(0, inner.rfind(')')));
  drops_arguments = !inner.starts_with('{') && inner.find(',') != std::string_view::npos;
  arguments = booksim_items(lower_case(drops_arguments ? inner.substr(0, inner.find(',')) : inner));
}

}  // namespace flitcube
