#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/invocation.h"
#include "app/io/line_reader.h"
#include "app/peers/booksim_syntax.h"

namespace flitcube {

inline constexpr std::int64_t kMaxBookSimInteger = std::numeric_limits<std::int32_t>::max();

struct IdleKey {
  std::string key;
  std::string reason;
};

// What became of the keys of a file. Each stands in one list.
struct BookSimAccount {
  std::vector<std::string> honoured;
  std::vector<std::string> overridden;
  // These have none in BookSim either.
  std::vector<IdleKey> without_effect;
  std::vector<std::string> not_modelled;
  std::vector<std::string> notices;
  // A key said `time`, and the run's seed was drawn for it.
  bool drew_seed = false;
};

// The keys of a BookSim file over BookSim's defaults, and the account of what is done with them.
// Nothing throws before account(): a bad value is noted and reads as the default, so that one
// refusal can give every cause.
//
// A file gets BookSim's answer or a refusal. So each key that can change BookSim's result must be
// read, or be given to one of not_modelled(), approximated() and refuse(). A key that the user has
// overridden is not judged.
class BookSimKeys {
 public:
  using Names = std::vector<std::string>;

  // `options` are those of the command's own that the user gave, such as `--rate` or `--nearest`.
  BookSimKeys(LineReader lines, Invocation& invocation, std::set<std::string> options);

  const std::string& file_name() const { return file_name_; }
  // With what set() has done so far, and the user's settings on top.
  const Config& config() const { return invocation_.config; }

  // For the keys that have a value for each of `count` classes of traffic. The last value of a list
  // stands for all later classes.
  void select_class(std::size_t index, std::size_t count);

  // To read a key is to honour it.
  const std::string& text(const std::string& key);
  std::int64_t integer(const std::string& key, std::int64_t min, std::int64_t max);
  double real(const std::string& key, double min, double max);
  bool flag(const std::string& key);
  // Empty if the value is none of `choices`.
  std::string choice(const std::string& key, const Names& choices);
  BookSimCall call(const std::string& key);
  // `time` is the run's seed, which is then drawn unless the user gave one.
  std::uint64_t seed(const std::string& key);
  // Like integer(), but with --nearest a bad value reads as the default.
  std::int64_t lenient_integer(const std::string& key, std::int64_t min);
  // Any InputError of `judge` becomes a cause, at the key's line. False if there was one.
  bool judged(const std::string& key, const std::function<void()>& judge);

  bool has_default(const std::string& key) const;

  // Whether the user gave that setting or option, which then takes the place of `keys`.
  bool overridden(const std::string& name, const Names& keys);
  // Gives one of our settings the value that `keys` come to, unless it is overridden.
  void set(const std::string& setting, const Names& keys,
           const std::function<std::string()>& value);
  void set_number(const std::string& setting, const Names& keys,
                  const std::function<std::int64_t()>& value);
  void set(const std::string& setting, const std::string& value);

  void no_effect(const Names& keys, const std::string& reason);
  // The key changes BookSim's result and not ours, so only --nearest runs the file. `instead` says
  // what happens then.
  void not_modelled(const std::string& key, const std::string& instead);
  // The same, for keys of which we model the default alone.
  void only_default(const Names& keys, const std::string& instead);
  // The file runs all the same, with a notice.
  void approximated(const std::string& key, const std::string& instead);
  // Not even --nearest runs the file.
  void refuse(const std::string& key, const std::string& reason);
  void notice(std::string sentence);
  // A cause that names its own file, or none. It is listed where `key` would be.
  void add_cause(const std::string& key, std::string cause);
  bool is_refused(const std::string& key) const { return entries_.at(key).is_refused; }

  // Throws InputError with every cause, if there is any.
  BookSimAccount account();

 private:
  // A later one outweighs an earlier one.
  enum class Use : std::uint8_t { kNoEffect, kOverridden, kHonoured, kApproximated, kNotModelled };

  struct Entry {
    std::string spelling;
    std::string fallback;
    std::string value;
    bool is_per_class = false;
    std::vector<std::string> by_class;
    // 0 if the file leaves it out.
    std::uint64_t line = 0;
    Use use = Use::kNoEffect;
    std::string reason = "BookSim does not use it, given the file's other keys";
    bool is_refused = false;

    std::uint64_t rank() const { return line != 0 ? line : ~std::uint64_t{0}; }
  };

  void assign(const BookSimStatement& statement);
  void mark(const std::string& key, Use use);
  std::map<std::string, Names> keys_by_reason(Use use) const;
  std::string statements(const Names& keys) const;
  void refuse_what_is_not_modelled();
  void fault_at(const std::string& key, std::string_view cause);
  void keep_cause(std::uint64_t rank, std::string cause);
  void throw_causes() const;

  std::string file_name_;
  Invocation& invocation_;
  std::set<std::string> overrides_;
  std::map<std::string, Entry> entries_;
  // By line, and the topology's at 0.
  std::multimap<std::uint64_t, std::string> causes_;
  std::uint64_t cause_count_ = 0;
  std::vector<std::string> notices_;
  Names timed_keys_;
  std::size_t class_count_ = 1;
};

}  // namespace flitcube
