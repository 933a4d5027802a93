#pragma once

#include "sw/topology/kinds/hypercube.h"
#include "tb/workloads/send/send.h"
#include "tb/workloads/send/send_figures.h"
#include "tests/support/experiments.h"

namespace flitcube {

// The figures that tests read most, by short names.
struct SendResult {
  SendResult(const Topology& network, const Config& config, const SendSpec& spec)
      : all(run_one(experiment_on(network, config), send_workload("send", spec))) {}

  Results all;
  Cycle cycles = all[figures::kCycles];
  std::uint64_t rows = all[figures::kRowCount];
  std::uint64_t delivered = all[figures::kDelivered];
  std::uint64_t bytes = all[figures::kPayload];
  std::uint64_t waits = all[figures::kWaits];
  std::vector<SentPacket> packets = all.attached<SentPackets>()->listed;
  Verdict verdict = verdict_of(all);
};

}  // namespace flitcube
