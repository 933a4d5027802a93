#include "app/commands/traffic_output.h"

#include <fmt/format.h>

#include <cmath>

#include <algorithm>

#include "app/io/display.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

Json number_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

std::string mean_text(double mean, std::optional<double> ci95) {
  return fmt::format("{:.2f}", mean) + (ci95 ? fmt::format(" ± {:.2f}", *ci95) : "");
}

std::string latency_text(const LatencyRecord& latency) {
  if (latency.batches.count() == 0) return "no packet was measured";
  const LatencyHistogram& histogram = latency.histogram;
  return fmt::format("{} cycles; p50 {}, p99 {}, max {}",
                     mean_text(latency.batches.mean(), latency.batches.ci95()),
                     with_commas(histogram.percentile(0.5)),
                     with_commas(histogram.percentile(0.99)), with_commas(histogram.max()));
}

std::string latency_parts_text(const LatencyParts& parts) {
  return (parts.startup > 0 ? fmt::format("start-up {:.2f}, ", parts.startup) : "") +
         fmt::format("queue {:.2f}, hops {:.2f}, blocked {:.2f}, serialization {:.2f}", parts.queue,
                     parts.hops, parts.blocked, parts.serialization);
}

// Returns the same for people.
std::string add_channel_use(Json& fields, const std::vector<ChannelLoad>& channels) {
  if (channels.empty()) return "the network has no link";
  double total = 0;
  for (const ChannelLoad& channel : channels) total += channel.use;
  const double mean = total / static_cast<double>(channels.size());
  const ChannelLoad& busiest = *std::ranges::max_element(channels, {}, &ChannelLoad::use);
  fields["channel_use"] = {{"mean", mean},
                           {"max", busiest.use},
                           {"max_from", busiest.link.from},
                           {"max_to", busiest.link.to}};
  return fmt::format("mean {:.1f}%, max {:.1f}% on {}->{}", 100 * mean, 100 * busiest.use,
                     busiest.link.from, busiest.link.to);
}

// Returns the same for people.
std::string add_fairness(Json& fields, const std::optional<Fairness>& fairness) {
  fields["fairness"] = {{"jain", nullptr}, {"min", nullptr}, {"max", nullptr}};
  if (!fairness) return "no node sent";
  fields["fairness"] = {{"jain", fairness->jain}, {"min", fairness->min}, {"max", fairness->max}};
  return fmt::format("Jain's index {:.3f}; sources get {:.4f} to {:.4f} flits a cycle",
                     fairness->jain, fairness->min, fairness->max);
}

// Every figure is null if no packet was measured.
Json latency_json(const LatencyRecord& latency) {
  const LatencyHistogram& histogram = latency.histogram;
  Json figures{
      {"mean", latency.batches.mean()},    {"ci95", number_or_null(latency.batches.ci95())},
      {"p50", histogram.percentile(0.5)},  {"p90", histogram.percentile(0.9)},
      {"p99", histogram.percentile(0.99)}, {"max", histogram.max()}};
  if (latency.batches.count() > 0) return figures;
  for (Json& figure : figures) figure = nullptr;
  return figures;
}

}  // namespace

void add_traffic(Outcome& outcome, const TrafficResult& result) {
  const LatencyParts& parts = result.parts;
  Json& fields = outcome.fields;
  fields["offered"] = result.offered;
  fields["accepted"] = result.accepted;
  fields["offered_bytes"] = result.offered_bytes;
  fields["goodput"] = result.goodput;
  fields["saturated"] = result.saturated;
  fields["settled"] = result.settled;
  fields["saturation_bound"] = number_or_null(result.saturation_bound);
  fields["latency"] = latency_json(result.latency);
  fields["breakdown"] = {{"startup", parts.startup},
                         {"queue", parts.queue},
                         {"hops", parts.hops},
                         {"blocked", parts.blocked},
                         {"serialization", parts.serialization}};
  fields["hops_mean"] = result.hops_mean;
  fields["measured_packets"] = result.latency.batches.count();
  fields["refused_packets"] = result.refused_packets;
  fields["undelivered_packets"] = result.undelivered_packets;
  fields["cycles"] = result.cycles;

  std::vector<std::vector<std::string>> rows{
      {"offered", fmt::format("{:.4f} flits per node per cycle", result.offered)},
      {"accepted", fmt::format("{:.4f} flits per node per cycle", result.accepted)},
      {"goodput", fmt::format("{:.4f} bytes of payload per node per cycle", result.goodput)},
      {"fairness", add_fairness(fields, result.fairness)},
      {"latency", latency_text(result.latency)},
      {"spent on", latency_parts_text(parts)},
      {"packets", fmt::format("{} measured, over {:.2f} hops on average",
                              with_commas(result.latency.batches.count()), result.hops_mean)},
      {"channel use", add_channel_use(fields, result.channels)}};
  if (result.round_trip.batches.count() > 0) {
    fields["round_trip"] = latency_json(result.round_trip);
    rows.push_back({"round trip", latency_text(result.round_trip)});
  }
  if (const auto bound = result.saturation_bound) {
    rows.push_back({"bound", fmt::format("the busiest channel is full at rate {:.4g}", *bound)});
  }
  outcome.text += format_table(rows);
  if (!result.settled && result.verdict.ok()) {
    outcome.notices.emplace_back(
        "The run is too short to tell whether the network is saturated; raise --cycles.");
  }
  if (result.saturated) {
    outcome.text += "saturated: queues keep growing, and the latency with them\n";
  }
}

void add_saturation(Outcome& outcome, const SaturationSearch& search) {
  Json curve = Json::array();
  std::vector<std::vector<std::string>> rows{{"offered", "accepted", "cycles", "latency"}};
  for (const CurvePoint& point : search.curve) {
    curve.push_back({{"offered", point.offered},
                     {"accepted", point.accepted},
                     {"mean", point.mean},
                     {"ci95", number_or_null(point.ci95)},
                     {"saturated", point.saturated},
                     {"settled", point.settled},
                     {"cycles", point.cycles},
                     {"offered_bytes", point.offered_bytes},
                     {"goodput", point.goodput}});
    std::string latency = point.saturated ? "saturated" : mean_text(point.mean, point.ci95);
    if (!point.settled) latency = "too close to tell";
    rows.push_back({fmt::format("{:.4f}", point.offered), fmt::format("{:.4f}", point.accepted),
                    with_commas(point.cycles), latency});
  }
  outcome.fields["saturation"] = search.rate;
  outcome.fields["saturation_bytes"] = search.rate_bytes;
  outcome.fields["curve"] = std::move(curve);
  outcome.text +=
      format_table(rows) +
      fmt::format(
          "\nThe highest rate that is surely stable is {:.4g}, or {:.4g} bytes of payload:\n",
          search.rate, search.rate_bytes);
}

Json background_json(const LoadedMigration& loaded) {
  // A move is no steady state, so batch means do not apply.
  const auto latency = [](const TrafficResult& result) {
    Json figures = latency_json(result.latency);
    figures.erase("ci95");
    return figures;
  };
  const auto alone = static_cast<double>(loaded.cycles_alone);
  const BatchMeans& slowed = loaded.with_move.latency.batches;
  const double added_delay = static_cast<double>(slowed.count()) *
                             (slowed.mean() - loaded.without_move.latency.batches.mean());
  return {{"cycles_alone", loaded.cycles_alone},
          {"slowdown", alone > 0 ? static_cast<double>(loaded.migration.cycles) / alone : 1},
          {"offered", loaded.with_move.offered},
          {"accepted", loaded.with_move.accepted},
          {"accepted_alone", loaded.without_move.accepted},
          {"latency", latency(loaded.with_move)},
          {"latency_alone", latency(loaded.without_move)},
          {"packets", slowed.count()},
          {"added_delay", std::llround(added_delay)}};
}

std::string background_table(const Json& runs) {
  if (!runs[0].contains("background")) return "";
  const auto figure = [](const Json& value, int decimals) {
    return value.is_null() ? "-" : fmt::format("{:.{}f}", value.get<double>(), decimals);
  };
  std::vector<std::vector<std::string>> rows{{"strategy", "cycles alone", "slowdown",
                                              "others' latency", "alone", "others' p99", "alone",
                                              "added delay"}};
  for (const Json& run : runs) {
    const Json& costs = run["background"];
    rows.push_back({run["strategy"], with_commas(costs["cycles_alone"]),
                    figure(costs["slowdown"], 2), figure(costs["latency"]["mean"], 1),
                    figure(costs["latency_alone"]["mean"], 1), figure(costs["latency"]["p99"], 0),
                    figure(costs["latency_alone"]["p99"], 0), figure(costs["added_delay"], 0)});
  }
  return "\n" + format_table(rows);
}

}  // namespace flitcube
