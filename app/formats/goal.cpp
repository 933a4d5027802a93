#include "app/formats/goal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "sw/base/text.h"

namespace flitcube {
namespace {

// LogGOPSim lets a longer send wait for its receive.
constexpr std::uint64_t kMostEagerBytes = 65'535;
constexpr std::uint64_t kMaxNanoseconds = 1'000'000'000'000'000;

bool is_word(std::string_view word, std::string_view keyword) {
  const auto same = [](char typed, char lower) {
    return typed == lower || (typed >= 'A' && typed + ('a' - 'A') == lower);
  };
  return std::ranges::equal(word, keyword, same);
}

class GoalReader {
 public:
  GoalReader(LineReader lines, double mhz) : lines_(std::move(lines)), mhz_(mhz) {}

  RankProgram read() && {
    program_.name = lines_.name();
    while (const auto line = lines_.next()) {
      if (lines_.line() > UINT32_MAX) throw lines_.error("the file has too many lines");
      scan(*line);
    }
    if (comment_line_ != 0) throw error_at(comment_line_, "this comment never ends");
    if (program_.ranks == 0) throw error_at(1, "a GOAL file starts with `num_ranks N`, in text");
    if (rank_) throw lines_.error(fmt::format("the block of rank {} lacks its }}", *rank_));
    program_.finish();
    return std::move(program_);
  }

 private:
  using Words = std::span<const std::string_view>;
  struct Label {
    std::optional<OpIndex> op;
    // Where it was first named.
    std::uint64_t line = 0;
  };
  // Labels keep their addresses in the map.
  struct OpenWait {
    const Label* later;
    const Label* earlier;
    bool is_for_start;
  };

  InputError error_at(std::uint64_t line, std::string_view cause) const {
    return InputError(fmt::format("{}:{}: {}", lines_.name(), line, cause));
  }

  // A statement ends with its line, or at a brace.
  void scan(std::string_view line) {
    const auto ends_word = [](char c) {
      return c == ' ' || c == '\t' || c == ':' || c == '{' || c == '}' || c == '/' || c == '#' ||
             c == ';';
    };
    while (!line.empty()) {
      std::size_t length = 1;
      if (comment_line_ != 0) {
        length = std::min(line.find("*/"), line.size()) + 2;
        if (length <= line.size()) comment_line_ = 0;
      } else if (line.starts_with("//") || line[0] == '#') {
        break;
      } else if (line.starts_with("/*")) {
        comment_line_ = lines_.line();
        length = 2;
      } else if (line[0] == '{' || line[0] == '}' || line[0] == ';') {
        end_statement();
        if (line[0] != ';' && program_.ranks != 0) line[0] == '{' ? open_block() : close_block();
      } else if (line[0] != ' ' && line[0] != '\t') {
        if (line[0] != ':')
          length = std::find_if(line.begin() + 1, line.end(), ends_word) - line.begin();
        words_.push_back(line.substr(0, length));
      }
      line.remove_prefix(std::min(length, line.size()));
    }
    end_statement();
  }

  void end_statement() {
    if (words_.empty()) return;
    lines_.at_line([this] { is_in_block_ ? read_statement(words_) : read_heading(words_); });
    words_.clear();
  }

  void read_heading(Words words) {
    const bool is_rank = words.size() == 2 && is_word(words[0], "rank");
    if (program_.ranks == 0 && is_word(words[0], "num_ranks") && words.size() == 2) {
      program_.ranks = parse_integer(words[1], "num_ranks", 1, kMaxNodes);
      has_block_.resize(program_.ranks);
    } else if (program_.ranks == 0) {
      // Any other line is a title.
      if (is_rank) throw InputError("`num_ranks N` must come before the first rank");
    } else if (!is_rank || rank_) {
      throw InputError(
          fmt::format("{} stands outside a block, which is `rank R {{ ... }}`", excerpt(words[0])));
    } else {
      rank_ = parse_integer(words[1], "the rank", 0, program_.ranks - 1);
      if (has_block_[*rank_]) throw InputError(fmt::format("rank {} has a block already", *rank_));
      has_block_[*rank_] = true;
    }
  }

  void open_block() {
    if (!rank_ || std::exchange(is_in_block_, true)) throw lines_.error("a { must follow `rank R`");
  }

  void close_block() {
    if (!std::exchange(is_in_block_, false)) throw lines_.error("this } closes no block");
    const std::pair<const std::string, Label>* unknown = nullptr;
    for (const auto& label : labels_) {
      if (label.second.op) continue;
      if (unknown == nullptr || label.second.line < unknown->second.line) unknown = &label;
    }
    if (unknown != nullptr) {
      throw error_at(unknown->second.line, fmt::format("rank {} has no operation {}", rank_.value(),
                                                       excerpt(unknown->first)));
    }
    for (const OpenWait& wait : open_waits_) {
      program_.waits.push_back(
          {wait.later->op.value(), wait.earlier->op.value(), wait.is_for_start});
    }
    open_waits_.clear();
    // Clearing would cost each later block the buckets of the largest.
    labels_ = Labels();
    rank_.reset();
  }

  Label& label(std::string_view name) {
    return labels_.try_emplace(std::string(name), Label{.line = lines_.line()}).first->second;
  }

  void read_statement(Words words) {
    if (words.size() == 3 && (is_word(words[1], "requires") || is_word(words[1], "irequires"))) {
      if (program_.waits.size() + open_waits_.size() == kMaxGoalWaits) {
        throw InputError(fmt::format("the limit is {} dependencies", with_commas(kMaxGoalWaits)));
      }
      open_waits_.push_back({&label(words[0]), &label(words[2]), is_word(words[1], "irequires")});
      return;
    }
    if (program_.ops.size() == kMaxGoalOps) {
      throw InputError(fmt::format("the limit is {} operations", with_commas(kMaxGoalOps)));
    }
    if (words.size() > 2 && words[1] == ":") {
      if (const auto earlier = std::exchange(label(words[0]).op, program_.ops.size())) {
        throw InputError(fmt::format("the label {} is already used on line {}", excerpt(words[0]),
                                     program_.ops[*earlier].line));
      }
      words = words.subspan(2);
    }
    program_.ops.push_back(read_op(words));
  }

  RankOp read_op(Words words) const {
    RankOp op{.rank = rank_.value(), .line = static_cast<std::uint32_t>(lines_.line())};
    if (words.size() >= 2 && is_word(words[0], "calc")) {
      const auto nanoseconds =
          static_cast<double>(parse_integer(words[1], "calc", 0, kMaxNanoseconds));
      op.amount = std::llround(std::min<double>(nanoseconds * mhz_ / 1000, kMaxCycle));
      read_options(words.subspan(2), op);
      return op;
    }
    const bool sends = is_word(words[0], "send");
    if (words.size() < 4 || !(sends || is_word(words[0], "recv")) ||
        !is_word(words[2], sends ? "to" : "from")) {
      throw InputError(
          fmt::format("{} starts no statement; one is `send 8b to 1`, `recv 8b from 0`, "
                      "`calc 100`, `A requires B` or `A irequires B`",
                      excerpt(words[0])));
    }
    op.kind = sends ? RankOp::Kind::kSend : RankOp::Kind::kReceive;
    op.amount = parse_bytes(words[1], "the size", kMaxImageBytes);
    op.awaits_match = sends && op.amount > kMostEagerBytes;
    op.peer = number_or_any(words[3], "the rank", program_.ranks - 1, op);
    read_options(words.subspan(4), op);
    return op;
  }

  static std::uint32_t number_or_any(std::string_view word, std::string_view what,
                                     std::uint32_t max, const RankOp& op) {
    if (word == "-1" && op.kind == RankOp::Kind::kReceive) return RankOp::kAny;
    return parse_integer(word, what, 0, max);
  }

  // All the interfaces of a node are one here, so `nic` is only checked.
  static void read_options(Words words, RankOp& op) {
    for (; !words.empty(); words = words.subspan(2)) {
      const bool is_tag = is_word(words[0], "tag") && op.kind != RankOp::Kind::kCompute;
      if (words.size() < 2 || !(is_tag || is_word(words[0], "cpu") || is_word(words[0], "nic"))) {
        throw InputError(fmt::format("{} is not `tag N`, `cpu N` or `nic N`", excerpt(words[0])));
      }
      if (is_tag) {
        op.tag = number_or_any(words[1], "tag", RankOp::kAny - 1, op);
      } else if (const auto number = parse_integer(words[1], words[0], 0, UINT32_MAX);
                 is_word(words[0], "cpu")) {
        op.cpu = number;
      }
    }
  }

  using Labels = std::unordered_map<std::string, Label>;

  LineReader lines_;
  double mhz_;
  RankProgram program_;
  std::vector<std::string_view> words_;
  // Where the comment that is open began; 0 if none is.
  std::uint64_t comment_line_ = 0;
  std::vector<bool> has_block_;
  std::optional<std::uint32_t> rank_;
  bool is_in_block_ = false;
  Labels labels_;
  std::vector<OpenWait> open_waits_;
};

}  // namespace

RankProgram read_goal(LineReader lines, double mhz) {
  return GoalReader(std::move(lines), mhz).read();
}

}  // namespace flitcube
