#include "app/peers/booksim_classes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "app/terminal/display.h"
#include "tb/experiment/window.h"
#include "tb/measure/load_figures.h"

namespace flitcube {
namespace {

constexpr figures::Rows kClasses{"classes", units::kNone, "each of BookSim's classes of traffic"};

template <typename T>
T sum_of(const Table& classes, const Figure<T>& figure) {
  T sum = 0;
  for (const Results& one : classes) sum += one[figure];
  return sum;
}

// Over the measured packets of all classes.
template <typename Value>
double mean_of(const Table& classes, Value value_of) {
  double sum = 0;
  for (const Results& one : classes) {
    sum += value_of(one) * static_cast<double>(one[figures::kMeasuredPackets]);
  }
  const std::uint64_t packets = sum_of(classes, figures::kMeasuredPackets);
  return sum / static_cast<double>(std::max<std::uint64_t>(packets, 1));
}

Measurement pooled_measurement(const Table& classes) {
  Measurement all = *classes.front().attached<Measurement>();
  all.tally = {.sources = std::vector<Throughput>(all.tally.sources.size()),
               .latency_by_vnet = std::vector<LatencyRecord>(all.tally.latency_by_vnet.size())};
  std::map<std::pair<NodeId, NodeId>, Service> flows;
  for (const Results& one : classes) {
    const Measurement& more = *one.attached<Measurement>();
    all.tally.latency.pool(more.tally.latency);
    all.tally.round_trip.pool(more.tally.round_trip);
    for (std::size_t vnet = 0; vnet < all.tally.latency_by_vnet.size(); ++vnet) {
      all.tally.latency_by_vnet[vnet].pool(more.tally.latency_by_vnet[vnet]);
    }
    for (std::size_t source = 0; source < all.tally.sources.size(); ++source) {
      all.tally.sources[source].offered += more.tally.sources[source].offered;
      all.tally.sources[source].accepted += more.tally.sources[source].accepted;
    }
    for (const FlowService& flow : more.flows) flows[{flow.source, flow.target}] += flow.service;
  }
  all.flows.clear();
  for (const auto& [ends, service] : flows) all.flows.push_back({ends.first, ends.second, service});
  return all;
}

}  // namespace

std::string booksim_class_name(const std::string& name, std::size_t index) {
  return index == 0 ? name : fmt::format("{}-class-{}", name, index);
}

void pool_booksim_classes(const std::string& name, std::size_t count, Results& results) {
  using namespace figures;
  Table classes;
  for (std::size_t index = 0; index < count; ++index) {
    classes.push_back(results.workload(booksim_class_name(name, index)));
  }
  Results& all = results.workload(name);
  for (const Real* rate : {&kOffered, &kAccepted, &kOfferedBytes, &kGoodput}) {
    all.set(*rate, sum_of(classes, *rate));
  }
  for (const Whole* total : {&kMeasuredPackets, &kRefusedPackets, &kUndeliveredPackets, &kFlitHops,
                             &kBlockedCycles, &kCreditWaitCycles, &kInjectionWaitCycles}) {
    all.set(*total, sum_of(classes, *total));
  }
  const auto is_saturated = [](const Results& one) { return one[kSaturated]; };
  const auto is_settled = [](const Results& one) { return one[kSettled]; };
  all.set(kSaturated, std::ranges::any_of(classes, is_saturated));
  all.set(kSettled, all[kSaturated] || std::ranges::all_of(classes, is_settled));
  all.set(kSaturationBound, std::nullopt);
  all.set(kHopsMean, mean_of(classes, [](const Results& one) { return one[kHopsMean]; }));
  Results breakdown;
  for (const Real* part : {&kOnStartup, &kInQueue, &kOnHops, &kBlocked, &kOnSerialization}) {
    breakdown.set(*part,
                  mean_of(classes, [&](const Results& one) { return one[kBreakdown][*part]; }));
  }
  all.set(kBreakdown, std::move(breakdown));

  Measurement measured = pooled_measurement(classes);
  all.set(kLatency, measured.tally.latency.summary());
  all.set(kFairness, fairness_of(measured.tally.sources, measured.window));
  report_vnets(measured.tally.latency_by_vnet, all);
  all.attach(std::move(measured));
  double transactions = 0;
  for (const Results& one : classes) {
    if (const Results* cause = one.find(kDiagnosis)) all.set(kDiagnosis, *cause);
    if (one.find(kTransactions) == nullptr) continue;
    all.set(kRoundTrip, all.attached<Measurement>()->tally.round_trip.summary());
    all.set(kTransactions, transactions += one[kTransactions]);
  }
  all.set(kClasses, std::move(classes));
}

std::string booksim_classes_text(const Results& own) {
  using namespace figures;
  const Table* const classes = own.find(kClasses);
  if (classes == nullptr) return "";
  std::vector<std::vector<std::string>> rows{{"class", "offered", "accepted", "latency"}};
  for (const Results& one : *classes) {
    const double* const latency = one[kLatency].find(kMean);
    rows.push_back({std::to_string(rows.size() - 1), fmt::format("{:.4f}", one[kOffered]),
                    fmt::format("{:.4f}", one[kAccepted]),
                    latency != nullptr ? fmt::format("{:.2f}", *latency) : "none"});
  }
  return "\n" + format_table(rows);
}

}  // namespace flitcube
