#include "tb/workloads/collective/collective_estimate.h"

#include <algorithm>
#include <utility>

#include "models/config/timing.h"

namespace flitcube {

CollectiveEstimate::CollectiveEstimate(const CollectiveJob& job, const Collective& collective,
                                       RankRoutes routes, bool gets_own_paths)
    : job_(job),
      collective_(collective),
      routes_(routes),
      gets_own_paths_(gets_own_paths),
      format_(job.format()),
      clocks_(std::size_t{collective.ranks} * collective.strands()),
      is_tight_(job.config().router.switching == Switching::kWormhole &&
                job.config().router.vc_release == VcRelease::kTail &&
                head_wait(job.config().router) == 0) {}

void CollectiveEstimate::add_step() {
  const unsigned strands = collective_.strands();
  for (Rank rank = 0; rank < collective_.ranks; ++rank) {
    for (unsigned strand = 0; strand < strands; ++strand) {
      const Step step = step_of(collective_, rank, strand, step_);
      const ByteCount bytes = step.targets.empty() ? 0 : step.from.bytes(collective_, strand);
      if (bytes == 0) continue;
      Clock& clock = clocks_[rank * strands + strand];
      for (const Rank peer : step.targets) {
        if (std::exchange(clock.peer, peer) != peer) {
          clock.ways.clear();
          for (const Route& route : routes_.between(rank, peer)) {
            clock.ways.push_back(way_of(job_.nodes()[rank], route));
          }
        }
        // Only a trial shows what a multicast takes beyond one of its copies.
        if (job_.multicasts(collective_)) {
          clock.ways.resize(1);
          is_tight_ = false;
        }
        for (const Way& way : clock.ways) {
          const double arrival = send(way, bytes, clock.round_start);
          // No round follows a message to all.
          if (peer == kAllOthers) continue;
          double& last = clocks_[peer * strands + strand].last_arrival;
          last = std::max(last, arrival);
        }
        if (peer == kAllOthers) clock.ways = std::vector<Way>();
      }
    }
  }
  const unsigned end = round_end(collective_, step_);
  if (++step_ < end) return;
  for (Clock& clock : clocks_) clock.round_start = clock.last_arrival;
}

double CollectiveEstimate::excess_length() const {
  // Its routes depend on its length.
  if (job_.multicasts(collective_)) return 1;
  if (collective_.chunks == 1) return enough_flits_ == 0 ? 0 : flits_ / enough_flits_;
  // Chunks are short in any case, and it is their number that takes long to simulate.
  constexpr double kTrialFlits = 500'000;
  constexpr double kMostExcess = 16;
  return std::min(flits_ / kTrialFlits, kMostExcess);
}

CollectiveEstimate::Use& CollectiveEstimate::use_of(Side side, Channel channel) {
  if (side != Side::kLink && job_.config().router.ports == Ports::kOne) channel.port = 0;
  return uses_[std::uint64_t{channel.node} << 32 | unsigned{channel.port} << 8 |
               static_cast<unsigned>(side)];
}

CollectiveEstimate::Way CollectiveEstimate::way_of(NodeId source, const Route& route) {
  const Topology& network = job_.topology();
  Way way{&use_of(Side::kInjection, {source, route.front().port})};
  way.channels.push_back(way.injection);
  Channel at{source};
  for (const Hop hop : route) {
    const Channel out{at.node, hop.port};
    at = network.reverse(out).value();
    keeps_to_job_ = keeps_to_job_ && job_.contains(at.node);
    const LinkTiming link = link_timing(job_.config(), network, out);
    if (network.has_router(out.node) && network.has_router(at.node)) way.links.push_back(link);
    if (gets_own_paths_ && route.size() > 1) continue;
    way.channels.push_back(&use_of(Side::kLink, out));
    way.channels.back()->cycles_per_flit = link.cycles_per_flit;
  }
  if (job_.config().router.ports == Ports::kOne) {
    way.channels.push_back(&use_of(Side::kEjection, at));
  }
  keeps_to_neighbours_ = keeps_to_neighbours_ && route.size() == 1;
  is_tight_ =
      is_tight_ && (route.size() == 1 || !gets_own_paths_) && way.links.size() == route.size();
  return way;
}

double CollectiveEstimate::send(const Way& way, ByteCount bytes, double cycle) {
  const Config& config = job_.config();
  const std::uint32_t overhead = format_.header_flits(way.links.size()) + format_.placement_flits();
  const std::uint32_t payload = format_.payload_flits(bytes);
  const std::uint32_t room = std::min(payload, payload_room(config, overhead));
  const std::uint32_t packets = divide_rounding_up(payload, room);
  const double flits = payload + static_cast<double>(packets) * overhead;

  double spacing = 1;
  for (const LinkTiming& link : way.links)
    spacing = std::max<double>(spacing, link.cycles_per_flit);
  const double buffer = config.router.buffer_flits;
  const auto round_trip = static_cast<double>(credit_round_trip(config, way.links));
  const auto first_packet =
      static_cast<double>(unloaded_latency(config, format_, way.links, overhead + room));
  // What remains of a packet's latency once its flits have left.
  const double lag = first_packet - spacing * (overhead + room);
  double sending = flits * spacing;
  // Another virtual channel has credits of its own for the next packet.
  if (packets == 1 || config.router.vcs == 1) {
    sending = std::max(sending, (flits - buffer) * round_trip / buffer);
  }
  // Each packet waits until its circuit is made.
  const double handshake = config.router.switching == Switching::kCircuit ? lag * 2 / 3 : 0;
  sending += packets * handshake;
  is_tight_ = is_tight_ && spacing == 1 && round_trip <= buffer;

  const auto startup = static_cast<double>(config.node.startup_cycles);
  const double start = std::max(cycle + startup, way.injection->free_cycle);
  way.injection->free_cycle = start + sending;
  for (Use* use : way.channels) {
    if (use->feeder == nullptr) {
      use->feeder = way.injection;
      use->first_cycle = start;
    }
    is_tight_ = is_tight_ && use->feeder == way.injection;
    use->first_cycle = std::min(use->first_cycle, start);
    use->busy_cycles += flits * use->cycles_per_flit;
    cycles_ = std::max(cycles_, use->first_cycle + use->busy_cycles);
  }
  constexpr double kLongMessageFlits = 128;
  flits_ += flits;
  enough_flits_ += kLongMessageFlits + 8 * buffer + 4 * (startup + lag);
  const double arrival = start + sending + lag - handshake;
  cycles_ = std::max(cycles_, arrival);
  return arrival;
}

}  // namespace flitcube
