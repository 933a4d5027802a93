#pragma once

#include <string>
#include <vector>

#include "app/energy/energy_output.h"
#include "app/workloads/reader.h"
#include "tb/experiment/side_by_side.h"

namespace flitcube {

// For --compare: runs of an experiment with rivals in the place of one workload.
class Comparison {
 public:
  // The experiment in which `rival` stands for the workload of its name.
  Experiment with(NamedWorkload rival, const Experiment& experiment) const;

  // The run that the rivals are compared with, as a task beside theirs. `experiment` must outlive
  // it.
  static SideBySide::Task own_run(const Experiment& experiment, WorkloadReader::Runner run);

  void add(const Results& run, const std::string& name) { rivals_.emplace_back(run, name); }

  // The results of `own` and then of each rival, with their energy if the workload has the fabric
  // to itself. If there are rivals, `outcome` lists them under `key`, and fails if one did.
  Table show(const Results& own, const Figure<std::string>& variant, const Figure<Table>& key,
             bool has_company, Invocation& invocation, Outcome& outcome) const;

  // Whether the rivals are traced, for a page that plays them.
  bool is_played = false;

 private:
  std::vector<std::pair<Results, std::string>> rivals_;
};

}  // namespace flitcube
