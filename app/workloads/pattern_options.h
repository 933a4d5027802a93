#pragma once

#include <optional>
#include <string>

#include "app/cli/invocation.h"
#include "app/cli/options.h"
#include "sw/topology/place.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

// The options that say where traffic goes: a name, a file of flows, or a caller's function.
class PatternOptions {
 public:
  void declare(Options& options);
  bool is_given() const { return name_.given; }

  // Sets `pattern` for the ranks of `sources`; `targets` is null if they send to each other. If a
  // file gives bandwidths, returns the bytes a cycle of a mean source. Throws InputError.
  std::optional<double> apply(const Invocation& invocation, const Place& sources,
                              const Place* targets, bool is_in_file, Pattern& pattern) const;

 private:
  std::optional<double> apply_file(const std::string& path, const Invocation& invocation,
                                   const Place& sources, Pattern& pattern) const;

  Defaulted<std::string> name_{"uniform"};
  std::optional<std::string> mapping_;
  std::optional<bool> has_bandwidths_;
};

}  // namespace flitcube
