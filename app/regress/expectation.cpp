#include "app/regress/expectation.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "sw/base/text.h"

namespace flitcube {
namespace {

using Relation = Claim::Relation;

double bound_of(const std::string& text, const std::string& key) {
  return parse_real(text, key, -1e300, 1e300);
}

Claim claim_of(const std::string& key, Relation relation, const TomlValue& value) {
  if (relation != Relation::kEqual) value.located([&] { bound_of(value.scalar(), value.key); });
  return {key, relation, value.scalar()};
}

bool holds(const Claim& claim, const Json& value) {
  if (claim.relation == Relation::kEqual) {
    return plain_text(value) == claim.value || plain_text(value) == claim.value + ".0";
  }
  if (!value.is_number()) return false;
  const double bound = bound_of(claim.value, claim.key);
  return claim.relation == Relation::kAtMost ? value.get<double>() <= bound
                                             : value.get<double>() >= bound;
}

// Latencies are those of the packets that arrived, and so bound no others. Empty if that is all, or
// if `key` is no latency.
std::string why_latency_proves_nothing(const std::string& key, const RunRecord& record) {
  const std::string group = key.substr(0, key.rfind('.'));
  // Such as `workloads.NAME.`, or empty.
  const std::string owner = group.substr(0, group.rfind('.') + 1);
  if (group != owner + "latency" && group != owner + "round_trip") return "";
  const auto count = [&](const char* name) {
    return record.fields.value(owner + name, std::uint64_t{0});
  };
  if (record.fields.contains(owner + "rows") && count("delivered") == 0) return "no packet arrived";
  const std::uint64_t left_out = count("undelivered_packets") + count("refused_packets");
  if (left_out == 0) return "";
  return fmt::format("it leaves out {} packets that had not arrived when the run ended", left_out);
}

std::optional<Shortfall> shortfall_of(const Claim& claim, const RunRecord& record) {
  std::vector<std::string> keys;
  for (const auto& field : record.fields.items()) keys.push_back(field.key());
  // The keys of TOML come in lower case, while a workload's name keeps its capitals.
  const auto key = std::ranges::find(keys, claim.key, lower_case);
  if (key == keys.end()) {
    return Shortfall{"missing", fmt::format("the result has no {}{}", excerpt(claim.key),
                                            suggestion(claim.key, keys))};
  }
  const Json& value = record.fields[*key];
  if (holds(claim, value)) {
    const std::string flaw = why_latency_proves_nothing(*key, record);
    if (claim.relation != Relation::kAtMost || flaw.empty()) return std::nullopt;
    return Shortfall{"unproved", fmt::format("{} is {}, but {}", *key, plain_text(value), flaw)};
  }
  const char* relation = claim.relation == Relation::kAtMost    ? "at most "
                         : claim.relation == Relation::kAtLeast ? "at least "
                                                                : "";
  return Shortfall{
      claim.key,
      fmt::format("{} is {}; expected {}{}", *key, plain_text(value), relation, claim.value),
      claim.relation == Relation::kAtMost};
}

}  // namespace

Expectation read_expectation(const TomlValue& table) {
  table.require_keys(
      {"blocking", "deadlock", "max_latency", "baseline", "at_most", "at_least", "equal"});
  Expectation expectation;
  for (const TomlValue& entry : table.items) {
    if (entry.key == "deadlock") {
      expectation.deadlock = entry.boolean();
    } else if (entry.key == "baseline") {
      expectation.baseline = entry.boolean();
    } else if (entry.key == "blocking") {
      expectation.claims.push_back(entry.boolean()
                                       ? Claim{"blocked_cycles", Relation::kAtLeast, "1"}
                                       : Claim{"blocked_cycles", Relation::kAtMost, "0"});
    } else if (entry.key == "max_latency") {
      expectation.claims.push_back(claim_of("latency.max", Relation::kAtMost, entry));
    } else {
      const Relation relation = entry.key == "at_most"    ? Relation::kAtMost
                                : entry.key == "at_least" ? Relation::kAtLeast
                                                          : Relation::kEqual;
      for (const TomlValue& value : entry.flattened()) {
        expectation.claims.push_back(claim_of(value.key, relation, value));
      }
    }
  }
  return expectation;
}

std::vector<Shortfall> shortfalls_of(const Expectation& expectation, const RunRecord& record) {
  if (!record.has_result()) {
    return {{fmt::format("status {}", record.status), record.error(), record.status > 128, true}};
  }
  std::vector<Shortfall> shortfalls;
  const bool deadlocked = record.fields.value("deadlock", false);
  // A deadlock is itself one failed check.
  const unsigned excused = expectation.deadlock && deadlocked ? 1 : 0;
  if (record.failures.size() > excused) {
    shortfalls.push_back({deadlocked ? "deadlock" : "checks", record.error(), true, true});
  }
  if (expectation.deadlock && !deadlocked) {
    shortfalls.push_back({"no deadlock", "expected a deadlock, but there was none"});
  }
  for (const Claim& claim : expectation.claims) {
    if (const auto shortfall = shortfall_of(claim, record)) shortfalls.push_back(*shortfall);
  }
  return shortfalls;
}

}  // namespace flitcube
