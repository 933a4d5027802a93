#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/engines/engines.h"
#include "models/fabric/network.h"
#include "tb/checkers/verdict.h"

namespace flitcube {

struct ScriptedPacket {
  Cycle cycle = 0;
  NodeId source = 0;
  Route route;
  std::uint32_t payload_flits = 0;
  // In place of a pattern: a send of so many bytes from memory, to `offset`.
  std::optional<ByteCount> memory_bytes;
  ByteCount offset = 0;
};

struct ScriptedRun {
  // For each packet of the script; kNever if it did not arrive whole.
  std::vector<Cycle> delivered;
  Verdict verdict;
  RunEnd end = RunEnd::kIdle;
  Trace trace;
  Activity activity;
  // All that was observed, in order, for comparing engines.
  std::string log;
};

// Stops to look at the counters every `stride` cycles. Packets take the options' accounts in turn.
ScriptedRun run_script(const Topology& topology, const Config& config,
                       const std::vector<ScriptedPacket>& script, const FabricOptions& options = {},
                       Cycle stride = kNever, const Fabric::NetworkMaker& maker = {make_network});

}  // namespace flitcube
