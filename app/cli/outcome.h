#pragma once

#include <string>
#include <utility>
#include <vector>

#include "app/io/json.h"
#include "models/fabric/observations.h"
#include "sw/topology/partition.h"

namespace flitcube {

struct Outcome {
  // For --json.
  Json fields = Json::object();
  // For people.
  std::string text;
  // False gives exit status 1.
  bool ok = true;
  // For --html and --perfetto only.
  Json detail = Json::object();
  Trace trace;
  // For --channels-csv and --energy: as Fabric gives it, and the cycles that it covers.
  std::vector<ChannelActivity> activity;
  Cycle first_active_cycle = 0;
  Cycle active_cycles = 0;
  // With --energy and --html: what each channel of `activity` spent on its link.
  std::vector<double> link_pj;
  // The cycle of `trace` in which the moves began, after other traffic had warmed the network up.
  Cycle moves_began = 0;
  // For --coverage: from where to where each job moved.
  std::vector<std::pair<Partition, Partition>> moves;
  // Sentences on what may mislead. They go into the text and the JSON alike.
  std::vector<std::string> notices;
};

}  // namespace flitcube
