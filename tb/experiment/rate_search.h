#pragma once

#include <compare>
#include <map>
#include <optional>

#include "tb/measure/stability.h"

namespace flitcube {

// One run of the search for saturation.
struct Trial {
  double rate = 0;
  Cycle cycles = 0;

  friend auto operator<=>(const Trial&, const Trial&) = default;
};

// What it showed.
struct TrialFinding {
  Stability stability = Stability::kTooShortToTell;
  // As in Measurement.
  double longest_wait = 0;
  bool was_cut_short = false;
  double memory_cycles = 0;
  // As in LoadShape.
  std::optional<double> bound;
};

// Which runs the search for saturation makes. It makes none itself, so a copy can be told of
// guesses, to learn which runs are likely to come.
//
// It doubles the rate until that is too high, and then bisects by short runs. Where one is too
// short to tell, its longest wait suggests which way to go. Only the two rates at which the
// bisection ends get long runs. A rate that the longest run leaves in doubt counts as too high, so
// the answer errs low.
class RateSearch {
 public:
  // `cycles` is the shortest window.
  explicit RateSearch(Cycle cycles) : cycles_(cycles), knee_{0, cycles} {}

  // Nothing once it is over.
  std::optional<Trial> next() const;
  void note(Trial trial, const TrialFinding& finding);
  // What the findings so far suggest for a trial.
  TrialFinding guess(Trial trial) const;

  // The last that was stable, and long enough to be the answer; at rate 0 if none was.
  Trial knee() const { return knee_; }
  // Once it is over: a run that shows what limits the rate, if anything does.
  std::optional<Trial> overload() const;

 private:
  struct Point : TrialFinding {
    Cycle cycles = 0;
  };

  Cycle memories(double count) const;
  Cycle longer(Cycle cycles) const;
  Cycle longest() const;
  // In doubt, which a longer run may settle.
  bool is_open(const Point& point) const;
  bool seems_stable(const Point& point) const;

  Cycle cycles_;
  double memory_ = 0;
  std::optional<double> bound_;
  // The last run at each rate.
  std::map<double, Point> points_;
  Trial knee_;
};

}  // namespace flitcube
