#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sw/topology/parallel_links.h"
#include "tb/experiment/experiment.h"
#include "tb/experiment/route_book.h"
#include "tb/experiment/scope.h"
#include "tb/experiment/site.h"
#include "tb/experiment/window.h"

namespace flitcube {

class Seat;

std::uint64_t stream_named(std::string_view name);

// What the workloads of one run share.
struct Stage {
  Stage(const Experiment& its_experiment, const FabricOptions& options);

  const Experiment& experiment;
  Fabric fabric;
  UnloadedTimes unloaded{fabric};
  std::map<std::string, Site, std::less<>> sites;
  std::vector<Meter*> meters;
  bool has_finite_workloads = false;
  std::optional<RouteBook> routes;
  std::function<void(const Seat&)> on_end;
  // Once the run is over: how it ended, and the cycle in which the figures did.
  RunEnd end = RunEnd::kReachedCycle;
  Cycle last_cycle = 0;
};

// One workload in one run. It is that workload's Scope, with more for the kinds that ship.
class Seat final : public Scope, private Workload {
 public:
  Seat(Stage& its_stage, const NamedWorkload& its_entry, Account account, Window::Watch watch);

  static Seat& of(Scope& scope) { return static_cast<Seat&>(scope); }

  Fabric& fabric() override { return stage.fabric; }
  Account account() const override { return account_; }
  double rate() const override { return entry.load ? entry.load->rate : 0; }
  Random& random() override { return random_; }
  void wake_at(Cycle cycle) override;
  void send(NodeId source, NodeId target, std::uint32_t payload_flits,
            std::uint64_t label) override;
  void multicast(NodeId source, std::span<const NodeId> targets, std::uint32_t payload_flits,
                 std::uint64_t label) override;
  void send(const Packet& packet) override;

  // The experiment's for all but the later endless workloads.
  std::uint64_t seed() const { return stage.experiment.config.seed + entry.stream; }
  // A new one, as the experiment has settled it.
  std::unique_ptr<Routing> routing(std::optional<std::uint8_t> vnet = {}) const;
  // Merges routes of its routing, one to each target, as far as the routers can and it is safe.
  // Unless the payload `may_split`, it must fit one packet beside the header.
  std::vector<Branch> multicast_routes(NodeId source, std::vector<Branch> direct,
                                       std::uint32_t payload_flits,
                                       std::optional<std::uint8_t> vnet, bool may_split,
                                       std::size_t most_hops = ~std::size_t{0});
  Site& site_of(std::string_view job) { return stage.sites.at(std::string(job)); }
  Meter& meter();
  // Null until there is a meter.
  Window* window() { return window_ ? &*window_ : nullptr; }
  // Notes the end of a finite workload, if that has come.
  void check_for_end();
  // The latest cycle in which it was, or will be, woken.
  Cycle last_wake() const { return last_wake_; }
  // Once the run is over: from its `at` to its end, or else to that of the figures.
  Cycle cycles() const { return std::max(std::min(ended, stage.last_cycle), entry.at) - entry.at; }
  Results judged_results(const Verdict& verdict);
  // For a workload whose plan shares no channel: fails it if it blocked with the fabric to itself.
  void require_no_blocking(Results& results) const;

  Stage& stage;
  const NamedWorkload& entry;
  const std::unique_ptr<Workload> workload = entry.make();
  Needs needs;
  Cycle started = kNever;
  Cycle ended = kNever;

 private:
  // Queues each packet once its start-up is over.
  class Starter final : public Workload {
   public:
    explicit Starter(Seat& seat) : seat_(seat) {}
    void add(const Packet& packet);

   private:
    void on_wake(Cycle now) override;

    Seat& seat_;
    std::deque<std::pair<Packet, Route>> waiting_;
  };

  void on_wake(Cycle now) override;
  void on_delivery(const Delivery& delivery) override;
  const Route& route_between(NodeId source, NodeId target);
  void inject(Packet packet);
  void measure(const Delivery& delivery);

  Account account_;
  Window::Watch watch_;
  Random random_;
  std::optional<Meter> meter_;
  std::optional<Window> window_;
  // For Scope::send().
  std::unique_ptr<Routing> routing_;
  std::optional<LinkSpread> spread_;
  Route route_;
  Starter starter_{*this};
  // Calls that the workload has yet to get.
  std::uint64_t awaited_ = 0;
  Cycle last_wake_ = 0;
};

}  // namespace flitcube
