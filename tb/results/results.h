#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeindex>
#include <utility>
#include <variant>
#include <vector>

#include "tb/results/figure.h"

namespace flitcube {

class Results;
using Table = std::vector<Results>;

// Figures with their values, in the order in which they were first set.
class Results {
 public:
  struct Entry;

  Results();
  Results(const Results&);
  Results(Results&&) noexcept;
  Results& operator=(const Results&);
  Results& operator=(Results&&) noexcept;
  ~Results();

  // Nothing stands for a figure that the run could not give.
  template <typename T>
  Results& set(const Figure<T>& figure, std::optional<std::type_identity_t<T>> value);
  // Sets all the figures of `more`, and takes its attachments.
  Results& add(const Results& more);
  // A group that goes by a name of the user's. It is added if need be.
  Results& group(const Figure<Results>& figure, std::string_view name);

  // Null if the figure is absent or has no value.
  template <typename T>
  const T* find(const Figure<T>& figure) const;
  const Entry* find(std::string_view key) const;
  // Throws std::out_of_range in those cases.
  template <typename T>
  const T& operator[](const Figure<T>& figure) const;
  const std::vector<Entry>& entries() const { return entries_; }

  // Of an experiment: the results of one of its workloads. Throws std::out_of_range.
  const Results& workload(std::string_view name) const;
  Results& workload(std::string_view name);

  // Each adds a sentence: to `failed_checks`, which makes `ok` false, or to `notices`.
  void fail(std::string sentence);
  void notice(std::string sentence);
  bool ok() const;

  // What is no figure, such as a trace: one of each type. Copies of the results share it.
  template <typename T>
  void attach(T value) {
    attachments_[typeid(T)] = std::make_shared<const T>(std::move(value));
  }
  template <typename T>
  const T* attached() const {
    const auto found = attachments_.find(typeid(T));
    return found == attachments_.end() ? nullptr : static_cast<const T*>(found->second.get());
  }

 private:
  Entry& entry(const FigureInfo& figure, std::string_view key);
  void append(const Figure<std::vector<std::string>>& list, std::string sentence);
  [[noreturn]] static void refuse_missing(std::string_view key);

  std::vector<Entry> entries_;
  std::map<std::type_index, std::shared_ptr<const void>> attachments_;
};

struct Results::Entry {
  const FigureInfo* figure = nullptr;
  std::string key;
  std::variant<std::monostate, bool, std::uint64_t, std::int64_t, double, std::string,
               std::vector<std::string>, std::vector<double>, Results, Table>
      value;
};

template <typename T>
Results& Results::set(const Figure<T>& figure, std::optional<std::type_identity_t<T>> value) {
  Entry& place = entry(figure, figure.key);
  if (value) {
    place.value.emplace<T>(std::move(*value));
  } else {
    place.value.emplace<std::monostate>();
  }
  return *this;
}

template <typename T>
const T* Results::find(const Figure<T>& figure) const {
  const Entry* const found = find(figure.key);
  return found == nullptr ? nullptr : std::get_if<T>(&found->value);
}

template <typename T>
const T& Results::operator[](const Figure<T>& figure) const {
  if (const T* const value = find(figure)) return *value;
  refuse_missing(figure.key);
}

}  // namespace flitcube
