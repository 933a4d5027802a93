#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tb/checkers/verdict.h"
#include "tb/diagnosis/congestion_watch.h"
#include "tb/measure/meter.h"
#include "tb/measure/stability.h"

namespace flitcube {

struct ChannelLoad {
  Link link;
  Port port = 0;
  // Flits a cycle, inside the window.
  double use = 0;
};

// Attached to the results of a workload that has a meter.
struct Measurement {
  Tally tally;
  Cycle window_start = 0;
  Cycle window = 0;
  double memory_cycles = 0;
  double bytes_a_flit = 0;
  std::vector<ChannelLoad> channels;
  // Each is empty unless the fabric's options or the load ask for it.
  std::vector<ChannelActivity> activity;
  std::vector<FlowService> flows;
  // It is saturated, and was not watched. Another run can tell why.
  bool lacks_diagnosis = false;
  // As Meter::longest_wait().
  double longest_wait = 0;
  // The run ended without a drain, as its load was too high. See Patience.
  bool was_cut_short = false;
};

// Looks at the whole fabric at the start, the middle and the end of a meter's window, and then sees
// how long the drain takes. The fabric must stand still for each look.
//
// Far past saturation there is no drain: it would take most of the time, and the latency of a
// growing queue says little. That is so if the run is judged saturated at the window's end, and has
// a stalled queue. Rates and the diagnosis do not depend on the drain, but latencies then err low.
// The run of a search is looked at throughout, and ends once its rate is clearly too high.
class Window {
 public:
  enum class Watch : std::uint8_t { kNothing, kChannels, kCongestionIfLikely, kCongestion };

  // All must outlive this. Congestion is judged from the packets of `all_meters`.
  Window(Fabric& fabric, Meter& meter, const std::vector<Meter*>& all_meters, Watch watch);

  // kNever once the drain has been given up, since it takes longer than all the rest.
  Cycle next_look() const { return next_look_; }
  // At that cycle, or sooner if nothing more can happen.
  void look();
  bool has_closed() const { return stage_ == Stage::kDraining; }
  // The load is too high for a drain to be worth waiting for.
  bool is_cut_short() const { return verdict_at_cut_.has_value(); }
  const std::optional<Diagnosis>& diagnosis() const { return diagnosis_; }

  // The figures ended in cycle `end`. `lost` packets are known never to arrive.
  void report(Results& results, Cycle end, std::uint64_t lost, bool is_ok) const;

 private:
  enum class Stage : std::uint8_t { kWarmingUp, kFirstHalf, kSecondHalf, kDraining };

  void look_inside(Cycle cycle);
  std::optional<Stability> reason_to_cut(Cycle cycle) const;
  Cycle middle() const { return meter_.window_start() + meter_.window() / 2; }
  void note_start();
  void note_middle();
  void note_use(Cycle until);
  void note_end();
  Cycle next_look_at_drain() const;

  Fabric& fabric_;
  Meter& meter_;
  const std::vector<Meter*>& all_meters_;
  Watch watch_;
  Stage stage_ = Stage::kWarmingUp;
  Cycle next_look_;
  bool was_saturated_by_middle_ = false;
  std::optional<Stability> verdict_at_cut_;
  FlowTable flows_;
  std::vector<std::uint64_t> flits_before_;
  std::vector<ChannelLoad> channels_;
  std::vector<ChannelActivity> activity_;
  std::unique_ptr<CongestionWatch> congestion_;
  std::optional<Diagnosis> diagnosis_;
};

}  // namespace flitcube
