#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/batch/run_record.h"
#include "app/io/toml_file.h"

namespace flitcube {

// A claim about one value of a run's JSON.
struct Claim {
  enum class Relation : std::uint8_t { kAtMost, kAtLeast, kEqual };

  std::string key;
  Relation relation = Relation::kEqual;
  std::string value;
};

struct Expectation {
  bool deadlock = false;
  bool baseline = false;
  // How far a figure may be from its baseline, as a share of that.
  double tolerance = 0;
  std::vector<Claim> claims;
};

struct Shortfall {
  // Two runs fail in the same way if these are equal.
  std::string kind;
  std::string message;
  // False for what an empty run would also fall short of, such as a lower bound.
  bool shrinks = false;
  // Whether the command alone fails so, with no suite to judge it.
  bool is_own = false;
};

Expectation read_expectation(const TomlValue& table);

// Every way in which the run fails its own checks or the claims.
std::vector<Shortfall> shortfalls_of(const Expectation& expectation, const RunRecord& record);

}  // namespace flitcube
