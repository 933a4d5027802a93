#include "tb/results/results.h"

#include <algorithm>
#include <stdexcept>

#include "tb/results/run_figures.h"

namespace flitcube {

// Out of line, since copying a tree of variants is much code.
Results::Results() = default;
Results::Results(const Results&) = default;
Results::Results(Results&&) noexcept = default;
Results& Results::operator=(const Results&) = default;
Results& Results::operator=(Results&&) noexcept = default;
Results::~Results() = default;

Results::Entry& Results::entry(const FigureInfo& figure, std::string_view key) {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found != entries_.end()) return *found;
  return entries_.emplace_back(Entry{&figure, std::string(key)});
}

const Results::Entry* Results::find(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found == entries_.end() ? nullptr : &*found;
}

void Results::refuse_missing(std::string_view key) {
  throw std::out_of_range("the results have no " + std::string(key));
}

Results& Results::add(const Results& more) {
  for (const Entry& other : more.entries_) entry(*other.figure, other.key) = other;
  for (const auto& [type, value] : more.attachments_) attachments_[type] = value;
  return *this;
}

Results& Results::group(const Figure<Results>& figure, std::string_view name) {
  auto& value = entry(figure, name).value;
  return std::holds_alternative<Results>(value) ? std::get<Results>(value)
                                                : value.emplace<Results>();
}

const Results& Results::workload(std::string_view name) const {
  const Entry* const found = (*this)[figures::kWorkloads].find(name);
  if (found == nullptr) refuse_missing(name);
  return std::get<Results>(found->value);
}

Results& Results::workload(std::string_view name) {
  return const_cast<Results&>(std::as_const(*this).workload(name));
}

void Results::append(const Figure<std::vector<std::string>>& list, std::string sentence) {
  if (find(list) == nullptr) set(list, std::vector<std::string>());
  std::get<std::vector<std::string>>(entry(list, list.key).value).push_back(std::move(sentence));
}

void Results::fail(std::string sentence) {
  append(figures::kFailedChecks, std::move(sentence));
  set(figures::kOk, false);
}

void Results::notice(std::string sentence) { append(figures::kNotices, std::move(sentence)); }

bool Results::ok() const {
  const bool* const is_ok = find(figures::kOk);
  return is_ok == nullptr || *is_ok;
}

}  // namespace flitcube
