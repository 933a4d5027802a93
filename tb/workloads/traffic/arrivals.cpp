#include "tb/workloads/traffic/arrivals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <tuple>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// Counts the failures before a success, in trials of one chance.
class Geometric {
 public:
  explicit Geometric(double chance) : scale_(chance >= 1 ? 0 : -1 / std::log1p(-chance)) {}

  std::uint64_t draw(Random& random) const { return at(random.unit()); }
  // For a point drawn from [0, 1).
  std::uint64_t at(double point) const {
    // Past every horizon, yet safe to add.
    constexpr double kFar = 0x1p62;
    const double failures = unrounded(point);
    return static_cast<std::uint64_t>(failures < kFar ? failures : kFar);
  }
  double unrounded(double point) const { return -scale_ * std::log(1 - point); }

 private:
  double scale_;
};

// The same draws, most of them without a logarithm: nearly every short span of points gives one
// count.
class TabledGeometric {
 public:
  explicit TabledGeometric(double chance) : exact_(chance) {
    // Far more than the logarithm's error.
    constexpr double kMargin = 1e-9;
    counts_.fill(kVaries);
    double low = 0;
    for (std::size_t span = 0; span + 1 < kSpans; ++span) {
      const double high = exact_.unrounded(static_cast<double>(span + 1) / kSpans);
      if (!(high < kVaries)) break;
      const auto count = static_cast<std::uint16_t>(high + kMargin);
      if (count == 0 || low - kMargin > count) counts_[span] = count;
      low = high;
    }
  }

  std::uint64_t draw(Random& random) const {
    const double point = random.unit();
    const std::uint16_t count = counts_[static_cast<unsigned>(point * kSpans)];
    return count != kVaries ? count : exact_.at(point);
  }

 private:
  static constexpr std::size_t kSpans = 1024;
  static constexpr std::uint16_t kVaries = 0xffff;

  Geometric exact_;
  std::array<std::uint16_t, kSpans> counts_;
};

constexpr unsigned kDrawsUntilVoid = 4096;

// An all-port node can be offered more than one packet a cycle.
std::uint64_t trials_per_cycle(double rate) {
  return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(std::ceil(rate)));
}

// The trials of all nodes in all cycles form one Bernoulli sequence, so it needs no calendar.
class SteadyArrivals final : public Arrivals {
 public:
  SteadyArrivals(NodeId nodes, double rate, Cycle horizon, Random random)
      : nodes_(nodes),
        width_(nodes * trials_per_cycle(rate)),
        gap_(rate / static_cast<double>(trials_per_cycle(rate))),
        horizon_(rate > 0 ? horizon : 0),
        random_(random) {}

  PacketDue next() override {
    trial_ += gap_.draw(random_);
    if (trial_ >= width_) {
      cycle_ += trial_ / width_;
      trial_ %= width_;
    }
    if (cycle_ >= horizon_) return {};
    return {cycle_, static_cast<NodeId>(trial_++) % nodes_};
  }

 private:
  NodeId nodes_;
  std::uint64_t width_;
  TabledGeometric gap_;
  Cycle horizon_;
  Random random_;
  Cycle cycle_ = 0;
  std::uint64_t trial_ = 0;
};

// Merges the arrivals of sources that each have a state of their own.
class CalendarArrivals : public Arrivals {
 public:
  PacketDue next() final {
    if (calendar_.empty()) return {};
    const PacketDue arrival = calendar_.top();
    calendar_.pop();
    book(following(arrival));
    return arrival;
  }

 protected:
  void book(const PacketDue& arrival) {
    if (arrival.cycle != kNever) calendar_.push(arrival);
  }

 private:
  struct Later {
    bool operator()(const PacketDue& a, const PacketDue& b) const {
      return std::tie(a.cycle, a.source) > std::tie(b.cycle, b.source);
    }
  };

  // The same source's next one.
  virtual PacketDue following(const PacketDue& arrival) = 0;

  std::priority_queue<PacketDue, std::vector<PacketDue>, Later> calendar_;
};

class BurstyArrivals final : public CalendarArrivals {
 public:
  BurstyArrivals(NodeId nodes, double peak_rate, Burst burst, Cycle horizon, Random random)
      : trials_(trials_per_cycle(peak_rate)),
        gap_(peak_rate / static_cast<double>(trials_)),
        on_(1 / burst.on_cycles),
        off_(1 / burst.off_cycles),
        end_(peak_rate > 0 ? horizon * trials_ : 0),
        random_(random),
        sources_(nodes) {
    const double duty = burst.on_cycles / (burst.on_cycles + burst.off_cycles);
    for (NodeId node = 0; node < nodes; ++node) {
      // The periods are memoryless, so this starts in the steady state.
      if (random_.chance(duty)) sources_[node].on_until = period(on_);
      book(advance(node));
    }
  }

 private:
  // Counted in trials.
  struct Source {
    std::uint64_t next = 0;
    std::uint64_t on_until = 0;
  };

  std::uint64_t period(const Geometric& length) {
    return (1 + std::min(length.draw(random_), kMaxCycle)) * trials_;
  }

  PacketDue advance(NodeId node) {
    Source& source = sources_[node];
    for (unsigned draws = 1; source.next < end_; ++draws) {
      if (draws == kDrawsUntilVoid && end_ == kMaxTrafficCycles * trials_) {
        return {.cycle = source.next / trials_, .source = node, .is_void = true};
      }
      source.next += gap_.draw(random_);
      if (source.next < std::min(source.on_until, end_)) return {source.next++ / trials_, node};
      source.next = source.on_until + period(off_);
      source.on_until = source.next + period(on_);
    }
    return {};
  }

  PacketDue following(const PacketDue& arrival) override { return advance(arrival.source); }

  std::uint64_t trials_;
  Geometric gap_;
  Geometric on_;
  Geometric off_;
  std::uint64_t end_;
  Random random_;
  std::vector<Source> sources_;
};

class FlowArrivals final : public CalendarArrivals {
 public:
  FlowArrivals(NodeId nodes, const std::vector<Flow>& flows, Cycle horizon, Random random)
      : horizon_(horizon), random_(random), sources_(nodes) {
    for (const Flow& flow : flows) {
      Source& source = sources_[flow.source];
      source.flows.push_back(flow);
      source.peak = std::min(1.0, source.peak + flow.chance);
      source.silent_from = std::max(source.silent_from, flow.period == kNever ? flow.off : kNever);
    }
    for (NodeId node = 0; node < nodes; ++node) book(first_from(0, node));
  }

 private:
  struct Source {
    std::vector<Flow> flows;
    // The chance of a packet if every flow is on.
    double peak = 0;
    Cycle silent_from = 0;
  };

  std::optional<NodeId> pick(NodeId node, Cycle cycle, double Flow::*chance, double draw) const {
    for (const Flow& flow : sources_[node].flows) {
      const Cycle phase = cycle < flow.period ? cycle : cycle % flow.period;
      if (phase <= flow.on || phase >= flow.off) continue;
      draw -= flow.*chance;
      if (draw < 0) return flow.target;
    }
    return std::nullopt;
  }

  // Draws candidates at the peak rate, and keeps those that fall to a flow that is on.
  PacketDue first_from(Cycle cycle, NodeId node) {
    const Source& source = sources_[node];
    if (source.peak == 0) return {};
    const Geometric gap(source.peak);
    const Cycle end = std::min(horizon_, source.silent_from);
    unsigned draws = 0;
    for (cycle += gap.draw(random_); cycle < end; cycle += 1 + gap.draw(random_)) {
      const auto target = pick(node, cycle, &Flow::chance, random_.unit() * source.peak);
      if (target) return {cycle, node, target};
      if (++draws == kDrawsUntilVoid && horizon_ == kMaxTrafficCycles)
        return {cycle, node, {}, true};
    }
    return {};
  }

  PacketDue following(const PacketDue& arrival) override {
    const Cycle cycle = arrival.cycle + 1;
    if (arrival.is_void) return first_from(cycle, arrival.source);
    const auto target = pick(arrival.source, cycle, &Flow::repeat_chance, random_.unit());
    if (target && cycle < horizon_) return {cycle, arrival.source, target};
    return first_from(cycle + 1, arrival.source);
  }

  Cycle horizon_;
  Random random_;
  std::vector<Source> sources_;
};

}  // namespace

std::unique_ptr<Arrivals> steady_arrivals(NodeId nodes, double rate, Cycle horizon, Random random) {
  return std::make_unique<SteadyArrivals>(nodes, rate, horizon, random);
}

std::unique_ptr<Arrivals> bursty_arrivals(NodeId nodes, double rate, Burst burst, Cycle horizon,
                                          Random random) {
  const double peak = rate * (burst.on_cycles + burst.off_cycles) / burst.on_cycles;
  if (peak > kMaxTrafficRate) {
    throw InputError(
        fmt::format("these bursts need {:.0f} packets a cycle from a node that is on, past the "
                    "limit of {}: lengthen ON, shorten OFF or lower the rate",
                    std::ceil(peak), kMaxTrafficRate));
  }
  return std::make_unique<BurstyArrivals>(nodes, peak, burst, horizon, random);
}

std::unique_ptr<Arrivals> flow_arrivals(NodeId nodes, const std::vector<Flow>& flows, Cycle horizon,
                                        Random random) {
  return std::make_unique<FlowArrivals>(nodes, flows, horizon, random);
}

}  // namespace flitcube
