#include "app/formats/packet_survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/text.h"

namespace flitcube {

std::string plain_id(std::string_view id) {
  const std::size_t point = id.find_first_not_of("0123456789");
  const bool whole = point != 0 && point != std::string_view::npos && id.substr(point) == ".0";
  return std::string(whole ? id.substr(0, point) : id);
}

std::vector<std::string> ids_in(const std::string& after, bool is_an_id) {
  if (is_an_id) return {after};
  std::vector<std::string> ids;
  for (const std::string_view word : split(after, " \t,;")) ids.push_back(plain_id(word));
  return ids.empty() ? std::vector{after} : ids;
}

void PacketSurveyor::add(const PacketRow& row, const LineReader& lines) {
  latest_ = std::max(latest_, row.cycle);
  survey_.disorder = std::max(survey_.disorder, latest_ - row.cycle);

  const std::size_t after = row.after.empty() ? kNone : index_of(row.after[0]);
  if (after != kNone && names_[after].waiting_rows++ == 0) names_[after].awaited_at = lines.line();
  if (row.id.empty()) return;
  Name& name = names_[index_of(row.id)];
  if (name.line != 0) {
    throw lines.error(
        fmt::format("the id {} is already used on line {}", excerpt(row.id), name.line));
  }
  name.line = lines.line();
  if (after != kNone) name.leads_to = {after};
}

PacketSurvey PacketSurveyor::finish(const std::string& file_name) {
  for (Name& name : names_) {
    if (name.waiting_rows == 0) continue;
    for (const std::string& id : ids_in(*name.text, name.line != 0)) {
      const auto known = indexes_.find(id);
      if (known == indexes_.end() || names_[known->second].line == 0) {
        throw InputError(
            fmt::format("{}:{}: after is {}, and no row has {}", file_name, name.awaited_at,
                        excerpt(*name.text),
                        id == *name.text ? "that id" : "that id, nor the id " + excerpt(id)));
      }
      survey_.waiters[id] += name.waiting_rows;
      if (name.line == 0) name.leads_to.push_back(known->second);
    }
  }
  refuse_loops(file_name);
  return std::move(survey_);
}

std::size_t PacketSurveyor::index_of(const std::string& text) {
  const auto [entry, is_new] = indexes_.try_emplace(text, names_.size());
  if (is_new) names_.push_back({&entry->first});
  return entry->second;
}

// A depth-first search, with a stack of its own since a chain may be as long as the file.
void PacketSurveyor::refuse_loops(const std::string& file_name) const {
  std::vector<std::size_t> followed(names_.size());
  std::vector<bool> is_on_path(names_.size());
  std::vector<std::size_t> path;
  for (std::size_t start = 0; start < names_.size(); ++start) {
    for (path.assign(1, start); !path.empty();) {
      const std::size_t at = path.back();
      is_on_path[at] = followed[at] < names_[at].leads_to.size();
      if (!is_on_path[at]) {
        path.pop_back();
        continue;
      }
      const std::size_t next = names_[at].leads_to[followed[at]++];
      if (is_on_path[next]) {
        const Name& row = names_[names_[next].line != 0 ? next : at];
        throw InputError(
            fmt::format("{}:{}: {} can never be sent: its `after` leads back to itself", file_name,
                        row.line, excerpt(*row.text)));
      }
      path.push_back(next);
    }
  }
}

}  // namespace flitcube
