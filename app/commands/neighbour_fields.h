#pragma once

#include <string>

#include "app/io/json.h"
#include "tb/compaction/compaction.h"

// What a compaction costs the jobs that run meanwhile.
namespace flitcube {

// For a compaction that has `neighbours`.
Json neighbours_json(const Config& config, const Layout& layout, const Compaction& compaction);
std::string neighbours_text(const Json& background);

}  // namespace flitcube
