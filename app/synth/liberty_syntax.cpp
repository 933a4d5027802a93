#include "app/synth/liberty_syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr unsigned kMaxLibertyDepth = 16;

class LibertyParser {
 public:
  LibertyParser(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  LibertyGroup library() {
    LibertyGroup root;
    while (skip_blanks()) read_statement(root, 0);
    if (root.groups.size() != 1 || root.groups[0].kind != "library") {
      fail("a Liberty file holds one group, `library (NAME) { ... }`");
    }
    return std::move(root.groups[0]);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", file_, line_, cause));
  }

  std::string_view advance_to(std::size_t end) {
    const std::string_view passed = text_.substr(at_, end - at_);
    line_ += std::ranges::count(passed, '\n');
    at_ += passed.size();
    return passed;
  }

  // Returns whether anything is left.
  bool skip_blanks() {
    for (;;) {
      advance_to(text_.find_first_not_of(" \t\n\\", at_));
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("//")) {
        advance_to(text_.find('\n', at_));
      } else if (rest.starts_with("/*")) {
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == text_.npos) fail("a comment never ends");
        advance_to(end + 2);
      } else {
        return !rest.empty();
      }
    }
  }

  bool take(char mark) {
    if (!skip_blanks() || text_[at_] != mark) return false;
    ++at_;
    return true;
  }

  std::string value(std::string_view ends) {
    if (!take('"')) {
      const std::string_view word = trimmed(advance_to(text_.find_first_of(ends, at_)));
      if (!word.empty()) return std::string(word);
      fail(at_ == text_.size()
               ? "the file ends too soon"
               : "a name or value is missing before " + excerpt(text_.substr(at_, 1)));
    }
    const std::size_t end = text_.find('"', at_);
    if (end == text_.npos) fail("a string never ends");
    std::string quoted(advance_to(end));
    ++at_;
    std::erase_if(quoted, [](char letter) { return letter == '\\' || letter == '\n'; });
    return quoted;
  }

  void read_statement(LibertyGroup& parent, unsigned depth) {
    LibertyGroup group{.line = line_, .begin = at_};
    group.kind = value(" \t\n:(){};");
    if (take(':')) {
      parent.attributes[group.kind] = value(";\n}");
    } else if (!take('(')) {
      fail(fmt::format("{} is followed by neither ':' nor '('", excerpt(group.kind)));
    } else {
      for (; !take(')'); take(',')) group.name += (group.name.empty() ? "" : ",") + value(",)\n");
      if (take('{')) {
        read_body(group, depth + 1);
        parent.groups.push_back(std::move(group));
      } else {
        parent.attributes[group.kind] = std::move(group.name);
      }
    }
    take(';');
  }

  void read_body(LibertyGroup& group, unsigned depth) {
    if (depth > kMaxLibertyDepth) fail("groups are nested more than 16 deep");
    while (!take('}')) read_statement(group, depth);
    group.end = at_;
  }

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

std::string LibertyGroup::text(const std::string& key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? "" : found->second;
}

const LibertyGroup* LibertyGroup::find(std::string_view its_kind) const {
  const auto found = std::ranges::find(groups, its_kind, &LibertyGroup::kind);
  return found == groups.end() ? nullptr : &*found;
}

LibertyGroup parse_liberty(std::string_view text, const std::string& file) {
  return LibertyParser(text, file).library();
}

}  // namespace flitcube
