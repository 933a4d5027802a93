#include "app/commands/neighbour_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/io/display.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kJobsShown = 12;

Json latencies_json(const Latencies& latencies) {
  if (latencies.packets == 0) return {{"mean", nullptr}, {"max", nullptr}};
  return {{"mean", latencies.mean()}, {"max", latencies.max}};
}

void add_packets(Json& fields, const Latencies& with_moves, const Latencies& alone) {
  fields["packets"] = with_moves.packets;
  fields["latency"] = latencies_json(with_moves);
  fields["latency_alone"] = latencies_json(alone);
}

std::string signed_with_commas(std::int64_t number) {
  return (number < 0 ? "-" : "") + with_commas(std::abs(number));
}

}  // namespace

Json neighbours_json(const Config& config, const Layout& layout, const Compaction& compaction) {
  const NeighbourCosts& costs = compaction.neighbours.value();
  Json jobs = Json::array();
  Latencies with_moves;
  Latencies alone;
  std::int64_t added_delay = 0;
  std::uint64_t stood_still = 0;
  std::uint64_t lost = 0;
  Json worst_ratio;
  for (std::size_t index = 0; index < layout.size(); ++index) {
    const JobCost& cost = costs.jobs[index];
    const NodeId nodes = layout[index].partition.size();
    const bool moved = compaction.targets[index] != layout[index].partition;
    const Cycle still =
        moved ? config.node.suspend_cycles + cost.stood_still + config.node.resume_cycles : 0;
    const std::int64_t delay = std::llround(cost.added_delay());
    Json& job = jobs.emplace_back(Json{{"job", layout[index].name},
                                       {"nodes", nodes},
                                       {"moved", moved},
                                       {"stood_still", still},
                                       {"added_delay", delay}});
    add_packets(job, cost.with_moves.during, cost.alone.during);
    with_moves += cost.with_moves.during;
    alone += cost.alone.during;
    added_delay += delay;
    stood_still += still * nodes;
    lost += cost.with_moves.made - cost.with_moves.since.packets;
    if (moved || cost.with_moves.during.packets == 0) continue;
    worst_ratio =
        std::max(worst_ratio, Json(cost.with_moves.during.mean() / cost.alone.during.mean()));
  }
  const auto cycles_alone = static_cast<double>(costs.cycles_alone);
  Json fields{
      {"cycles_alone", costs.cycles_alone},
      {"slowdown", cycles_alone > 0 ? static_cast<double>(compaction.cycles) / cycles_alone : 1},
      {"stood_still", stood_still},
      {"added_delay", added_delay},
      {"worst_latency_ratio", worst_ratio},
      {"lost_packets", lost}};
  add_packets(fields, with_moves, alone);
  fields["jobs"] = std::move(jobs);
  return fields;
}

std::string neighbours_text(const Json& background) {
  std::vector<const Json*> harmed;
  for (const Json& job : background["jobs"]) {
    if (job["moved"] || job["added_delay"] > 0) harmed.push_back(&job);
  }
  std::ranges::stable_sort(harmed, std::greater(), [](const Json* job) {
    return (*job)["added_delay"].get<std::int64_t>();
  });
  const auto mean = [](const Json& latency) {
    return latency["mean"].is_null() ? "-" : fmt::format("{:.1f}", latency["mean"].get<double>());
  };
  std::vector<std::vector<std::string>> rows{
      {"job", "nodes", "stood still", "latency", "alone", "added delay"}};
  for (const Json* shown : at_most(kJobsShown, harmed)) {
    const Json& job = *shown;
    rows.push_back({job["job"], with_commas(job["nodes"]), with_commas(job["stood_still"]),
                    mean(job["latency"]), mean(job["latency_alone"]),
                    signed_with_commas(job["added_delay"])});
  }
  std::string text = harmed.empty() ? "\n" : "\n" + format_table(rows);
  if (harmed.size() > kJobsShown) {
    text += fmt::format("and {} more; --json lists them all\n",
                        with_commas(harmed.size() - kJobsShown));
  }
  text += fmt::format(
      "Moved jobs stood still for {} node-cycles, and packets took {} cycles more in all.\n",
      with_commas(background["stood_still"]), signed_with_commas(background["added_delay"]));
  if (const Json& ratio = background["worst_latency_ratio"]; !ratio.is_null()) {
    text += fmt::format("The mean latency of a job that stayed rose {:.2f} times at most.\n",
                        ratio.get<double>());
  }
  if (background["lost_packets"] > 0) {
    text += fmt::format("{} of the jobs' packets never arrived.\n",
                        with_commas(background["lost_packets"]));
  }
  return text;
}

}  // namespace flitcube
