// A block is the nodes of one level that differ only in the job's stars. If all the images of a
// block leave by the same port, they fill the channels of that port, and end up in one block again,
// each at a node of its own. So it is enough to route one image, the leader, and to let no two hops
// take the same port of the same block.
//
// That keeps the images' addresses, but a job that changes its levels must rotate them. It does so
// on the way, in turns. In a turn an image flips one bit if certain other bits have odd parity, so
// that half of the images swap places in pairs. Three turns exchange two bits, as three XORs swap
// two variables, and n+1 turns rotate n bits. A turn takes half of a port's channels, and leaves
// the others to a turn on even parity.
#include "sw/planner/symmetric_paths.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "sw/planner/flow/flow_bound.h"
#include "sw/planner/negotiation.h"
#include "sw/planner/path_search.h"

namespace flitcube {
namespace {

struct BitTurn {
  Port port = 0;
  // The bits whose parity decides.
  NodeId others = 0;

  unsigned parity(NodeId node) const { return std::popcount(node & others) % 2; }
};

using BitTurns = std::vector<BitTurn>;

// Ways to rotate `stars` bits to the left, all of one length. The first turn of a ring of bits puts
// their parity in the place of one. Each later turn gets from that the value that is missing, and
// writes it over the next bit. So the first bit has two turns, and the ways differ in which that
// is: one of the `low_stars`.
std::vector<BitTurns> ways_to_rotate(unsigned stars, unsigned low_stars, unsigned left) {
  // Each adds to the states of a search.
  constexpr unsigned kMostWays = 4;
  if (left == 0) return std::vector<BitTurns>(1);
  const unsigned rings = std::gcd(stars, left);
  std::vector<BitTurns> ways(std::min(low_stars / rings, kMostWays));
  for (unsigned first = 0; first < ways.size() * rings; ++first) {
    NodeId ring = 0;
    for (unsigned bit = first % rings; bit < stars; bit += rings) ring |= NodeId{1} << bit;
    for (unsigned count = 0; count <= stars / rings; ++count) {
      const unsigned bit = (first + count * left) % stars;
      ways[first / rings].push_back({static_cast<Port>(bit), ring & ~(NodeId{1} << bit)});
    }
  }
  return ways;
}

// Routes leaders, whose stars are all 0 where they start and where they end. A resource is a round,
// a block, a port, and the parity on which a turn takes that port.
class BlockRouter {
 public:
  BlockRouter(const Geometry& geometry, const HealthyDistances& distances, const MovePlan& plan)
      : distances_(distances),
        wiring_(distances.wiring()),
        stars_(plan.from.partition.value().block.dimension()),
        low_stars_(std::min(stars_, (geometry.levels - 1) * geometry.digit_bits)),
        blocks_(wiring_.node_count() >> stars_),
        ways_(ways_to_rotate(stars_, low_stars_,
                             std::countr_zero(plan.moves[0].to ^ plan.moves[1].to))),
        turns_(ways_[0].size()) {}

  // Gives each of `leaders` a claim in one of `rounds`. Those that they have are tried first.
  bool separate(const std::vector<Edge>& leaders, std::vector<Claim>& claims,
                unsigned rounds) const {
    claims.resize(leaders.size());
    Negotiation negotiation(resource(rounds, 0, 0, 0), kEffort);
    PathSearch search(state(rounds * ways_.size(), 0, 0));
    return negotiation.settle(claims, [&](std::size_t index) {
      return cheapest(leaders[index], rounds, negotiation, search);
    });
  }

  // Returns the round of `claim`, and moves that to round 0.
  unsigned take_round(Claim& claim) const {
    const Resource per_round = resource(1, 0, 0, 0);
    const unsigned round = claim.front() / per_round;
    for (Resource& taken : claim) taken %= per_round;
    return round;
  }

  // The route of the image that starts at `node`, less any loop.
  Route follow(const Claim& claim, NodeId node) const {
    Route route;
    route.reserve(claim.size());
    std::vector<NodeId> visited;
    visited.reserve(claim.size());
    const BitTurn* turn = nullptr;
    for (const Resource taken : claim) {
      const auto port = static_cast<Port>(taken / 2 % wiring_.port_count());
      if (port < stars_ && turns_ != 0) {
        turn = turn != nullptr ? turn + 1 : way_from(port).data();
        if (turn->parity(node) != taken % 2) continue;
      }
      visited.push_back(node);
      route.push_back({port});
      node = wiring_.far_node(wiring_.id(node, port));
      route.resize(std::ranges::find(visited, node) - visited.begin());
      visited.resize(route.size());
    }
    return route;
  }

 private:
  // So few paths part soon, if at all.
  static constexpr std::uint64_t kEffort = Negotiation::kUsualEffort / 5;

  Resource resource(unsigned round, NodeId node, unsigned port, unsigned parity) const {
    return ((round * blocks_ + (node >> stars_)) * wiring_.port_count() + port) * 2 + parity;
  }

  const BitTurns& way_from(Port first) const {
    return *std::ranges::find(ways_, first, [](const BitTurns& way) { return way[0].port; });
  }

  NodeId places() const { return blocks_ << low_stars_; }
  NodeId low_mask() const { return (NodeId{1} << low_stars_) - 1; }

  // A choice is a round and a way to rotate.
  PathSearch::State state(unsigned choice, unsigned turns_done, NodeId node) const {
    const NodeId place = node >> stars_ << low_stars_ | (node & low_mask());
    return (choice * (turns_ + 1) + turns_done) * places() + place;
  }

  unsigned hops_left(NodeId node, unsigned turns_done, NodeId to) const {
    return std::max<unsigned>(distances_.between(node, to),
                              distances_.between(node & ~low_mask(), to) + turns_ - turns_done);
  }

  Claim cheapest(Edge leader, unsigned rounds, Negotiation& negotiation, PathSearch& search) const {
    const NodeId from = leader.first;
    const NodeId to = leader.second;
    search.restart();
    for (unsigned choice = 0; choice < rounds * ways_.size(); ++choice) {
      search.start_at(state(choice, 0, from), choice / ways_.size(), hops_left(from, 0, to));
    }
    return search.run([&](PathSearch::State at) {
      const NodeId node = at % places() >> low_stars_ << stars_ | (at & low_mask());
      const unsigned done = at / places() % (turns_ + 1);
      const unsigned choice = at / places() / (turns_ + 1);
      const unsigned round = choice / ways_.size();
      const Claim so_far = search.way_back();
      const auto step = [&](unsigned port, unsigned parity, NodeId far, unsigned turns_done) {
        const Resource taken = resource(round, node, port, parity);
        if (std::ranges::find(so_far, taken) != so_far.end()) return;
        search.step_to(state(choice, turns_done, far), taken, negotiation.price(taken),
                       hops_left(far, turns_done, to));
      };
      for (unsigned port = 0; port < wiring_.port_count(); ++port) {
        const ChannelId id = wiring_.id(node, port);
        const bool is_free = port >= stars_ || (turns_ == 0 && port < low_stars_);
        if (is_free && wiring_.works(id)) step(port, 0, wiring_.far_node(id), done);
      }
      if (done == turns_) return;
      const BitTurn turn = ways_[choice % ways_.size()][done];
      step(turn.port, 1 - turn.parity(node), node, done + 1);
      if (turn.port < low_stars_) {
        step(turn.port, turn.parity(node), node ^ NodeId{1} << turn.port, done + 1);
      }
    });
  }

  const HealthyDistances& distances_;
  const ChannelTable& wiring_;
  unsigned stars_;
  // Those that links between levels can flip. A leader has no reason to flip another.
  unsigned low_stars_;
  NodeId blocks_;
  std::vector<BitTurns> ways_;
  // Of each way.
  unsigned turns_;
};

// The levels of a job that move in one round.
class SymmetricRound {
 public:
  void add(std::span<NodeMove> level, Claim first_path) {
    levels_.push_back(level);
    claims_.push_back(std::move(first_path));
  }

  // One more path for every level at a time, as long as there is one.
  void widen(const BlockRouter& router, unsigned paths_each) {
    std::vector<Edge> leaders;
    std::vector<Claim> wider = claims_;
    for (unsigned paths = 1; paths <= paths_each; ++paths) {
      for (const auto level : levels_) leaders.emplace_back(level[0].from, level[0].to);
      if (!router.separate(leaders, wider, 1)) return;
      claims_ = wider;
    }
  }

  void lift(const BlockRouter& router, unsigned round) const {
    for (std::size_t index = 0; index < claims_.size(); ++index) {
      for (NodeMove& move : levels_[index % levels_.size()]) {
        move.round = round;
        move.routes.push_back(router.follow(claims_[index], move.from));
      }
    }
  }

  std::vector<Edge> pairs() const {
    std::vector<Edge> pairs;
    for (const auto level : levels_) {
      for (const NodeMove& move : level) pairs.emplace_back(move.from, move.to);
    }
    return pairs;
  }

 private:
  std::vector<std::span<NodeMove>> levels_;
  // The first path of each level, then the second of each, and so on.
  std::vector<Claim> claims_;
};

}  // namespace

std::vector<NodeMove> symmetric_paths(const Geometry& geometry, const HealthyDistances& distances,
                                      const MovePlan& plan, unsigned most_paths) {
  const BlockRouter router(geometry, distances, plan);
  const std::size_t block = plan.from.partition.value().block.size();
  std::vector<NodeMove> moves;
  std::vector<Edge> leaders;
  for (const NodeMove& move : plan.moves) {
    if (moves.size() % block == 0) leaders.emplace_back(move.from, move.to);
    moves.push_back({move.from, move.to});
  }
  std::vector<SymmetricRound> rounds(fewest_rounds(plan.path_bound));
  std::vector<Claim> claims;
  if (!router.separate(leaders, claims, rounds.size())) return {};
  for (std::size_t level = 0; level < claims.size(); ++level) {
    const unsigned round = router.take_round(claims[level]);
    rounds[round].add(std::span(moves).subspan(level * block, block), claims[level]);
  }
  for (unsigned number = 0; number < rounds.size(); ++number) {
    SymmetricRound& round = rounds[number];
    const std::vector<Edge> pairs = round.pairs();
    if (pairs.empty()) continue;
    const double room =
        rounds.size() == 1 ? plan.path_bound : flow_bound(distances.wiring(), pairs);
    round.widen(router, std::min(most_paths, static_cast<unsigned>(room)));
    round.lift(router, number);
  }
  return moves;
}

}  // namespace flitcube
