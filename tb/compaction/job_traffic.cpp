#include "tb/compaction/job_traffic.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sw/base/named.h"
#include "sw/routing/routing.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

constexpr std::uint32_t kJobPacketFlits = 8;

// For patterns to act on.
std::unique_ptr<Topology> network_of_ranks(const Partition& partition) {
  std::string sides;
  for (NodeId nodes = partition.block.size(); nodes > 1; nodes /= 2) sides += "2x";
  return make_topology("mesh:" + sides + std::to_string(partition.levels));
}

// A job of one node has nobody to talk to.
bool talks(const JobLoad& load, const Partition& partition) {
  return load.rate > 0 && partition.size() > 1;
}

}  // namespace

void require_fits_job(const JobLoad& load, const Partition& partition) {
  row_named(pattern_kinds(), load.pattern.substr(0, load.pattern.find(':')), "the pattern");
  if (talks(load, partition)) make_pattern(load.pattern, *network_of_ranks(partition), 0);
}

void Latencies::add(Cycle latency) { *this += {1, latency, latency}; }

Latencies& Latencies::operator+=(const Latencies& more) {
  packets += more.packets;
  sum += more.sum;
  max = std::max(max, more.max);
  return *this;
}

JobTraffic::JobTraffic(Fabric& fabric, const Layout& layout, const Targets& targets,
                       const std::vector<JobLoad>& loads, const Timeline& timeline)
    : fabric_(fabric),
      timeline_(timeline),
      packet_flits_(std::min(kJobPacketFlits, fabric.config().packet_limit_flits())),
      jobs_(layout.size()),
      packets_(layout.size()) {
  const Geometry geometry = fabric.topology().geometry().value();
  const std::uint64_t seed = fabric.config().seed;
  for (std::size_t index = 0; index < layout.size(); ++index) {
    const Partition& place = layout[index].partition;
    if (!talks(loads[index], place)) continue;
    Talker& job = jobs_[index];
    job.shape = network_of_ranks(place);
    job.pattern = make_pattern(loads[index].pattern, *job.shape, seed);
    job.packets_a_cycle = std::min(loads[index].rate / packet_flits_, 1.0);
    job.old_nodes = nodes_of(geometry, place);
    job.new_nodes = targets_of(geometry, place, targets[index]);
    for (NodeId rank = 0; rank < place.size(); ++rank) {
      senders_.push_back({index, rank, Random(scramble(seed), job.old_nodes[rank])});
      schedule(senders_.size() - 1, fabric.now());
    }
  }
  fabric.wake_at(fabric.now(), *this);
}

// The same chance in every cycle makes the gaps geometric.
void JobTraffic::schedule(std::size_t index, Cycle earliest) {
  Sender& sender = senders_[index];
  const double gap = sender.random.exponential(-1 / std::log1p(-jobs_[sender.job].packets_a_cycle));
  due_.emplace(earliest + static_cast<Cycle>(std::min(gap, double{kMaxCycle})), index);
}

void JobTraffic::on_wake(Cycle now) {
  if (due_.empty() || now >= timeline_.traffic_end) return;
  while (due_.top().first <= now) {
    const std::size_t index = due_.top().second;
    due_.pop();
    make_packet(senders_[index], now);
    schedule(index, now + 1);
  }
  if (due_.top().first < timeline_.traffic_end) fabric_.wake_at(due_.top().first, *this);
}

// A job stops and resumes after the packets of that cycle, so it does not matter who is woken
// first.
void JobTraffic::make_packet(Sender& sender, Cycle now) {
  const Talker& job = jobs_[sender.job];
  const NodeId peer = job.pattern.draw(sender.rank, sender.random);
  const Pause& pause = timeline_.pauses[sender.job];
  if (pause.start < now && now <= pause.end) return;
  const std::vector<NodeId>& nodes = now > pause.end ? job.new_nodes : job.old_nodes;
  route_.clear();
  append_leg(fabric_.topology(), nodes[sender.rank], nodes[peer], VcClass::kUpper, route_);
  const std::uint32_t header = fabric_.format().header_flits(route_.size());
  fabric_.inject(*this, {nodes[sender.rank], nodes[peer], route_,
                         packet_flits_ - std::min(header, packet_flits_), sender.job});
  packets_[sender.job].made += now >= timeline_.move_start ? 1 : 0;
}

void JobTraffic::on_delivery(const Delivery& delivery) {
  const Cycle latency = delivery.delivered - delivery.created;
  longest_latency_ = std::max(longest_latency_, latency);
  if (delivery.created < timeline_.move_start) return;
  packets_[delivery.label].since.add(latency);
  if (delivery.created < timeline_.move_end) packets_[delivery.label].during.add(latency);
}

Cycle JobTraffic::take_longest_latency() { return std::exchange(longest_latency_, 0); }

}  // namespace flitcube
