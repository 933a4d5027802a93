#pragma once

#include <string>

#include "app/cli/outcome.h"
#include "tb/traffic/background.h"
#include "tb/traffic/saturation.h"
#include "tb/traffic/traffic.h"

// Results of synthetic traffic, for people and as JSON.
namespace flitcube {

// All but the verdict.
void add_traffic(Outcome& outcome, const TrafficResult& result);
void add_saturation(Outcome& outcome, const SaturationSearch& search);
Json background_json(const LoadedMigration& loaded);
// `runs` are the fields of migrations; empty if they have no `background`.
std::string background_table(const Json& runs);

}  // namespace flitcube
