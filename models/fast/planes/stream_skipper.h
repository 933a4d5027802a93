#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/fast/planes/energy_watch.h"
#include "models/fast/planes/ledger.h"
#include "models/fast/planes/sinks.h"
#include "models/fast/planes/source_queues.h"

namespace flitcube::sliced {

// Finds when the planes of a streaming fabric repeat, by Brent's cycle search. It then measures one
// more period, and adds as many as fit to all that counts. Ticks stand still meanwhile, so the
// planes and the wires need no change.
//
// The skip ends before the next tail or other event. Its flits cross no router: bytes are copied
// from the source's memory to the target's, and each count is that of one period times their
// number.
class StreamSkipper {
 public:
  // `energy` may be null. `settle_ticks` covers the longest delay of a flit or credit.
  StreamSkipper(FabricState& state, Ledger& ledger, EnergyWatch* energy, SourceQueues& sources,
                Sinks& sinks, Payloads& payloads, std::uint64_t settle_ticks);

  // Call between ticks. Skips at most `limit` cycles, and returns how many.
  Cycle try_skip(Cycle limit);
  // Something outside the fabric has acted, or the limit has moved.
  void restart() { steady_ticks_ = 0; }

 private:
  // A lane that a packet is passing, as it was when the period began.
  struct Reading {
    NodeId node = 0;
    unsigned lane = 0;
    std::uint32_t remaining = 0;
    LaneWaits waits;
    EnergyEvents events;
  };

  void search();
  void take_snapshot();
  bool state_repeats();
  void take_readings();
  std::uint32_t moved(const Reading& reading) const;
  std::uint64_t periods_possible(Cycle limit) const;
  void move_bytes(std::uint64_t periods);
  void repeat(std::uint64_t periods);

  FabricState& state_;
  const PlaneShape& shape_;
  Ledger& ledger_;
  EnergyWatch* energy_;
  SourceQueues& sources_;
  Sinks& sinks_;
  Payloads& payloads_;
  std::uint64_t settle_ticks_;

  // Since the last change. The others count the same ticks.
  std::uint64_t changes_ = 0;
  std::uint64_t steady_ticks_ = 0;
  std::uint64_t snapshot_tick_ = 0;
  std::uint64_t reading_tick_ = 0;
  // 0 until it is found.
  std::uint64_t period_ = 0;

  // Those through which packets pass, and their planes.
  std::vector<unsigned> blocks_;
  std::vector<std::span<const Word>> parts_;
  std::vector<Word> planes_;
  std::pair<const Word*, const Word*> last_to_differ_;
  std::vector<Word> wires_;
  std::vector<Word> scratch_;

  std::vector<Reading> readings_;
  PlaneTotals totals_;
  Scoreboard::Totals flits_;
};

}  // namespace flitcube::sliced
