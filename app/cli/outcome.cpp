#include "app/cli/outcome.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "tb/results/run_figures.h"

namespace flitcube {
namespace {

// The figures of a table's rows go under the table's key.
Json json_of(const Results& results, const std::string& prefix, Json& known) {
  Json object = Json::object();
  for (const Results::Entry& entry : results.entries()) {
    const std::string key = prefix + entry.key;
    if (!known.contains(key)) known[key] = declaration_of(*entry.figure);
    Json& place = object[entry.key];
    const auto convert = [&]<typename T>(const T& value) {
      if constexpr (std::is_same_v<T, Results>) {
        place = json_of(value, key + ".", known);
      } else if constexpr (std::is_same_v<T, Table>) {
        place = Json::array();
        for (const Results& row : value) place.push_back(json_of(row, key + ".", known));
      } else if constexpr (!std::is_same_v<T, std::monostate>) {
        place = value;
      }
    };
    std::visit(convert, entry.value);
  }
  return object;
}

}  // namespace

Json declaration_of(const FigureInfo& figure) {
  constexpr std::array kBetter{"", "lower", "higher"};
  return {{"unit", figure.unit.name},
          {"meaning", figure.meaning},
          {"label", figure.label},
          {"better", kBetter.at(static_cast<unsigned>(figure.better))}};
}

void Outcome::add(const Results& results) {
  fields.update(json_of(results, "", declarations));
  fields.erase(std::string(figures::kNotices.key));
  if (const auto* more = results.find(figures::kNotices))
    notices.insert(notices.end(), more->begin(), more->end());
  if (!ok || !results.ok()) set_ok(false);
  const auto* failures = results.find(figures::kFailedChecks);
  if (failures == nullptr) return;
  for (const std::string& failure : *failures) text += "FAILED: " + failure + "\n";
}

void Outcome::set(const FigureInfo& figure, Json value,
                  const std::vector<const FigureInfo*>& parts) {
  const std::string key(figure.key);
  fields[key] = std::move(value);
  declarations[key] = declaration_of(figure);
  for (const FigureInfo* part : parts)
    declarations[key + "." + std::string(part->key)] = declaration_of(*part);
}

void Outcome::set_ok(bool is_ok) {
  ok = is_ok;
  set(figures::kOk, ok);
}

void Outcome::nest(const std::vector<std::string>& keys, const Outcome& inner) {
  Json* place = &fields;
  std::string prefix;
  for (const std::string& key : keys) {
    place = &(*place)[key];
    prefix += key + ".";
  }
  *place = inner.fields;
  for (const auto& figure : inner.declarations.items())
    declarations[prefix + figure.key()] = figure.value();
  for (const std::string& notice : inner.notices) {
    if (std::ranges::count(notices, notice) == 0) notices.push_back(notice);
  }
}

}  // namespace flitcube
