#include "app/experiments/experiment_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/networks/open_topology.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxNameBytes = 64;

// Null if it has none such. The entries of a list go by their numbers, from 0.
TomlValue* part_of(TomlValue& whole, std::string key) {
  if (whole.kind == TomlValue::Kind::kList) {
    return &whole.items[parse_integer(key, "an entry of " + whole.key, 0, whole.items.size() - 1)];
  }
  const auto plain = [](std::string text) { return std::ranges::replace(text, '_', '-'), text; };
  const auto found = std::ranges::find_if(
      whole.items, [&](const TomlValue& item) { return plain(item.key) == plain(key); });
  return found == whole.items.end() ? nullptr : &*found;
}

// An empty value takes the key out.
void override_key(TomlValue& root, const Setting& setting, const std::string& file) {
  const std::vector<std::string_view> path = split(setting.key, ".");
  const std::string origin = "--set " + setting.key;
  TomlValue* place = &root;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const std::string key(path[depth]);
    if (place->kind == TomlValue::Kind::kScalar ||
        (place->kind == TomlValue::Kind::kList && place->items.empty())) {
      throw InputError(fmt::format("{}: {} has no parts", origin, place->key));
    }
    TomlValue* next = for_option(origin, [&] { return part_of(*place, key); });
    if (path.size() < 3 || (next == nullptr && depth < 2)) {
      throw InputError(
          fmt::format("{}: it must be KIND.NAME.KEY, for a table [KIND.NAME] of {}", origin, file));
    }
    if (next == nullptr)
      next =
          &place->items.emplace_back(TomlValue{TomlValue::Kind::kTable, key, "", {}, origin, key});
    if (depth + 1 == path.size()) {
      *next = {TomlValue::Kind::kScalar, key, setting.value, {}, origin, key};
      if (setting.value.empty())
        place->items.erase(place->items.begin() + (next - place->items.data()));
    }
    place = next;
  }
}

void require_plain_name(const TomlValue& table, const std::string& kind) {
  if (table.kind != TomlValue::Kind::kTable) {
    throw table.error(fmt::format("a workload needs a name: put {} in a table [{}.NAME]",
                                  excerpt(table.spelling), kind));
  }
  if (table.key.empty() || table.key.size() > kMaxNameBytes ||
      table.key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    throw table.error(
        fmt::format("a workload's name is up to {} letters, digits, - and _, so not {}",
                    kMaxNameBytes, excerpt(table.spelling)));
  }
}

Request read_request(const WorkloadKind& kind, const TomlValue& table,
                     const std::filesystem::path& folder, Options& options) {
  Request request{kind, kind.make()};
  WorkloadReader& reader = *request.reader;
  reader.is_in_file = true;
  reader.name = table.spelling;
  reader.folder = folder;
  reader.declare_all(options);
  options.add("--at", reader.at, whole_number(0, kMaxTrafficCycles), "Its first cycle");
  request.table.emplace(
      table, options, folder, fmt::format("[{}.{}]", kind.name, reader.name),
      [&](const TomlValue& entry) {
        if (std::ranges::count(setting_keys(), entry.key) != 0) {
          throw entry.error(excerpt(entry.key) +
                            " is a setting of the whole experiment; put it before the first table");
        }
        if (entry.key != "expect") return reader.take(entry);
        if (!request.expectation.emplace(read_expectation(entry)).baseline) return true;
        throw entry.error("baselines belong to a suite; run this file from a scenario of regress");
      });
  return request;
}

}  // namespace

ExperimentFile::ExperimentFile(LineReader lines, const std::vector<WorkloadKind>& kinds,
                               const std::vector<Setting>& overrides) {
  const std::string file = lines.name();
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  TomlValue root = read_toml(std::move(lines));
  for (const Setting& setting : overrides) override_key(root, setting, file);
  TomlValue rest{.kind = TomlValue::Kind::kTable};
  std::set<std::string> names;
  for (const TomlValue& entry : root.items) {
    const auto kind = std::ranges::find(kinds, entry.key, &WorkloadKind::name);
    if (kind == kinds.end()) {
      const auto is_inside = [&](const std::string& key) {
        return key.starts_with(entry.key + ".");
      };
      if (entry.kind == TomlValue::Kind::kTable &&
          std::ranges::none_of(setting_keys(), is_inside)) {
        entry.located([&] { row_named(kinds, entry.key, "the kind of a workload"); });
      }
      rest.items.push_back(entry);
      continue;
    }
    if (entry.kind != TomlValue::Kind::kTable || entry.items.empty()) {
      throw entry.error(fmt::format("write each such workload as a table [{}.NAME]", entry.key));
    }
    for (const TomlValue& table : entry.items) {
      require_plain_name(table, kind->name);
      if (!names.insert(table.key).second)
        throw table.error("there is already a workload named " + excerpt(table.spelling));
      if (names.size() > kMaxWorkloads)
        throw table.error(
            fmt::format("an experiment has at most {} workloads", with_commas(kMaxWorkloads)));
      Options options;
      requests.push_back(read_request(*kind, table, folder, options));
      bindings.insert(bindings.end(), options.bindings.begin(), options.bindings.end());
    }
  }
  settings = settings_in(rest);
  for (Setting& setting : settings) {
    if (setting.key != "topology" && setting.key != "links") continue;
    const std::string prefix(setting.key == "links" ? "" : kGraphFilePrefix);
    setting.value =
        located({.file = FileRole::kInput, .file_prefix = prefix}, setting.value, folder);
  }
  if (requests.empty()) {
    throw InputError(fmt::format(
        "{}:1: there is no workload; add a table such as [traffic.NAME]. The kinds are {}", file,
        joined(names_in(kinds), ", ")));
  }
}

}  // namespace flitcube
