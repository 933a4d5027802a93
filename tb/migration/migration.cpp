#include "tb/migration/migration.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "models/node/machine.h"
#include "sw/firmware/migration_program.h"
#include "sw/firmware/transport/transport_program.h"
#include "sw/planner/move_plan.h"
#include "tb/checkers/delivery_checker.h"
#include "tb/migration/framing.h"
#include "tb/migration/images.h"
#include "tb/migration/live_move.h"
#include "tb/migration/node_plan.h"
#include "tb/migration/rerouter.h"
#include "tb/migration/waves.h"

namespace flitcube {

// The machine's host: it commands the nodes wave by wave, through their memories, and
// reads their replies there.
class MigrationRun::Host final : public Workload, public DeliveryChecker {
 public:
  Host(Fabric& fabric, const Migration& migration, MigrationWatcher* watcher, Account account)
      : DeliveryChecker(fabric.topology().node_count()),
        fabric_(fabric),
        watcher_(watcher),
        account_(account),
        images_(images_of(fabric.topology(), migration, fabric.config().seed)),
        start_(fabric.now()),
        phases_(migration.schedule.size()) {
    std::vector<Wave> waves = waves_of(fabric.topology(), migration.schedule);
    for (const Wave& wave : waves) {
      for (const Leg& leg : wave.legs) bytes_to_send_ += leg.has_begun ? 0 : leg.bytes;
    }
    if (migration.transport.uses_frames()) framing_.emplace(fabric, migration);
    std::map<NodeId, NodePlan> plans = plan_nodes(images_, waves, migration.live);
    if (framing_) {
      for (const NodeId node : framing_->passed_nodes()) plans[node];
    }
    set_up_nodes(plans);
    for (const Image& image : images_) {
      fabric_.options().context->stop_if_cancelled();
      image.load(machine_->memory(image.from));
      add_image(image.from, image.bytes);
    }
    if (migration.live) {
      live_.emplace(fabric, *machine_, migration, images_, plans_,
                    framing_ ? framing_->command().frame_bytes : 1, watcher, *this);
    } else {
      std::ranges::move(waves, std::back_inserter(waves_));
    }
    fabric.wake_at(start_, *this);
  }

  bool done() const override { return done_ || !stranded_.empty(); }
  std::span<const std::uint8_t> memory(NodeId node) const { return machine_->memory(node); }

  MigrationResult result() const {
    MigrationResult result{done() ? last_wake_ : elapsed(), 0, machine_->bytes_copied(), phases_};
    result.detours = detours_;
    std::vector<std::string>& failures = result.verdict.failures;
    failures.insert(failures.end(), machine_->errors().begin(), machine_->errors().end());
    if (!failure().empty()) failures.push_back(failure());
    for (const Leg& leg : stranded_) failures.push_back(describe_stranded(leg));
    if (done_) check_memories(result);
    if (live_) live_->report(result);
    for (const auto& [id, plan] : plans_) {
      if (!is_reliable()) break;
      result.bytes_resent += load<std::uint64_t>(machine_->hal(id), plan.frames_at());
    }
    return result;
  }

 private:
  static constexpr std::uint64_t kProgressBytes = 1 << 16;

  struct Node {
    MigrationProgram program;
    std::unique_ptr<TransportProgram> transport;
    // When its old image began to leave, and when its new one was in place.
    Cycle left = 0;
    Cycle filled = 0;
    bool awaits_image = false;
  };

  Cycle elapsed() const { return fabric_.now() - start_; }
  bool is_reliable() const { return framing_ && framing_->command().is_reliable; }

  // A reliable or live move may send a byte again. In any other, each leaves and arrives once.
  bool follows_bytes() const { return !is_reliable() && !live_; }

  void set_up_nodes(const std::map<NodeId, NodePlan>& plans) {
    std::vector<NodeSetup> setups;
    for (auto [id, plan] : plans) {
      if (framing_) framing_->make_room(plan);
      plans_.emplace(id, plan);
      Node& node = nodes_[id];
      setups.push_back({.node = id,
                        .program = &node.program,
                        .memory_bytes = plan.mailbox() + plan.mailbox_bytes,
                        .role = framing_ ? Role::kFramedMove : Role::kMove,
                        .survives_loss = is_reliable()});
      if (!framing_) continue;
      node.transport = std::make_unique<TransportProgram>(node.program);
      setups.back().program = node.transport.get();
    }
    if (machine_) {
      machine_->add(setups);
    } else {
      machine_ = std::make_unique<Machine>(fabric_, setups, this, account_);
    }
    for (const auto& [id, plan] : plans) {
      // The first touch of large memories takes seconds, in which no cycle passes.
      fabric_.options().context->stop_if_cancelled();
      command(id, {Opcode::kSetUp, plan.set_up()});
    }
  }

  void command(NodeId id, const CommandBytes& command) {
    const NodePlan& plan = plans_.at(id);
    if (framing_) {
      TransportCommand transport = framing_->command();
      transport.work = plan.frames_at();
      transport.epoch = next_wave_;
      machine_->command(id, plan.mailbox(), CommandBytes(Opcode::kTransport, transport).bytes());
    }
    machine_->command(id, plan.mailbox(), command.bytes());
  }

  void on_wake(Cycle /*now*/) override {
    last_wake_ = elapsed();
    if (live_ && next_wave_ == waves_.size()) {
      std::optional<std::vector<Wave>> more = live_->next_waves();
      if (!more) return;
      std::ranges::move(*more, std::back_inserter(waves_));
    }
    if (!live_) note_phases();
    done_ = next_wave_ == waves_.size();
    done_ ? end() : launch(waves_[next_wave_++]);
  }

  void note_phases() {
    if (next_wave_ > 0) phases_[current_wave().phase].end = elapsed();
    if (next_wave_ == waves_.size()) return;
    const std::size_t phase = waves_[next_wave_].phase;
    if (next_wave_ == 0 || current_wave().phase != phase) phases_[phase].start = elapsed();
  }

  void end() {
    if (live_) live_->abandon();
    progress_.reset();
    if (watcher_ != nullptr) watcher_->on_end();
  }

  void launch(const Wave& wave) {
    for (const Leg& leg : wave.legs) {
      if (leg.first && !leg.has_begun && !live_) {
        nodes_.at(leg.from).left = elapsed() + leg.delay;
        if (watcher_ != nullptr) watcher_->on_leaving(leg.from, fabric_.now() + leg.delay);
      }
      if (leg.last && !leg.goes_on) nodes_.at(leg.to).awaits_image = true;
    }
    busy_nodes_ = wave.orders.size();
    if (wave.orders.empty()) return fabric_.wake_at(fabric_.now(), *this);
    for (const Order& order : wave.orders) {
      if (wave.settles) nodes_.at(order.node).awaits_image = true;
      command(order.node, order.command);
    }
    if (!rerouter_) return;
    for (const Leg& leg : wave.legs) reroute_if_cut_off(leg);
  }

  const Wave& current_wave() const { return waves_[next_wave_ - 1]; }
  const Leg& leg_from(NodeId id) const {
    return *std::ranges::find(current_wave().legs, id, &Leg::from);
  }

  void reroute_if_cut_off(const Leg& leg) {
    if (!rerouter_->is_cut_off(leg)) return;
    const Route route = rerouter_->detour_for(current_wave(), leg);
    std::map<NodeId, NodePlan> newcomers;
    for (const NodeId node : fabric_.topology().nodes_on(leg.from, route)) {
      if (!nodes_.contains(node)) newcomers[node];
    }
    if (!newcomers.empty()) set_up_nodes(newcomers);
    detours_ += route.empty() ? 0 : 1;
    CommandBytes detour(Opcode::kDetour, DetourCommand{static_cast<std::uint8_t>(route.size())});
    for (const Hop hop : route) detour.append(hop.port);
    machine_->command(leg.from, plans_.at(leg.from).mailbox(), detour.bytes());
  }

  void on_write(NodeId node, Address address, ByteCount bytes) override {
    if (follows_bytes()) DeliveryChecker::on_write(node, address, bytes);
  }

  void on_read(NodeId node, Address address, ByteCount bytes) override {
    if (follows_bytes()) DeliveryChecker::on_read(node, address, bytes);
    bytes_read_ += bytes;
    if (bytes_read_ % kProgressBytes >= bytes || !progress_) return;
    progress_->advance(
        std::min(bytes_to_send_, bytes_read_ - std::min(bytes_read_, machine_->bytes_copied())),
        bytes_to_send_);
  }

  void on_done(NodeId id) override {
    Node& node = nodes_.at(id);
    const auto reply = static_cast<Reply>(machine_->memory(id)[plans_.at(id).mailbox()]);
    if (reply == Reply::kAllPathsAreSilent) {
      if (!rerouter_) rerouter_.emplace(fabric_);
      rerouter_->ask_the_links();
      return reroute_if_cut_off(leg_from(id));
    }
    if (reply == Reply::kLostAllPaths) {
      last_wake_ = elapsed();
      stranded_.push_back(leg_from(id));
      return end();
    }
    if (node.awaits_image && reply == Reply::kDone) {
      node.awaits_image = false;
      node.filled = elapsed();
      if (watcher_ != nullptr) watcher_->on_in_place(id);
    }
    if (--busy_nodes_ == 0) fabric_.wake_at(fabric_.now(), *this);
  }

  std::string describe_stranded(const Leg& leg) const {
    const auto own = std::ranges::find(images_, leg.from, &Image::from);
    const char* fate = "still holds the image that it was to pass on";
    if (live_) {
      fate = "its job has not moved";
    } else if (leg.first) {
      fate = own->first_difference(machine_->memory(leg.from)) ? "its image is damaged"
                                                               : "still holds its image";
    }
    return fmt::format("node {} lost all of its paths to node {}, and {}: {}", leg.from, leg.to,
                       fate, rerouter_.value().why_stranded(leg));
  }

  void check_memories(MigrationResult& result) const {
    std::string fault;
    for (const Image& image : images_) {
      const std::span<const std::uint8_t> memory = machine_->memory(image.to);
      if (image.content) {
        result.content.insert(result.content.end(), memory.begin(),
                              memory.begin() + image.content->size());
      }
      if (const auto wrong = (live_ ? live_->at_stop(image) : image).first_difference(memory)) {
        fault = fmt::format("byte {} of the image from node {} is wrong at node {}", *wrong,
                            image.from, image.to);
      } else if (image.from != image.to) {
        result.bytes_verified += image.bytes;
        result.images.push_back(
            {image.from, image.to, nodes_.at(image.from).left, nodes_.at(image.to).filled});
      }
    }
    for (const auto& [id, plan] : plans_) {
      if (fault.empty() && follows_bytes() && !holds_exactly(id, plan.bytes_after)) {
        fault = fmt::format("node {} lacks bytes of its image, or holds bytes of another", id);
      }
    }
    if (!fault.empty()) result.verdict.failures.push_back(fault);
  }

  Fabric& fabric_;
  MigrationWatcher* watcher_;
  Account account_;
  std::optional<Framing> framing_;
  // From the first time that a node's paths are all silent.
  std::optional<Rerouter> rerouter_;
  std::uint64_t detours_ = 0;
  // The legs of the nodes that gave up.
  std::vector<Leg> stranded_;
  std::vector<Image> images_;
  std::deque<Wave> waves_;
  std::map<NodeId, NodePlan> plans_;
  std::map<NodeId, Node> nodes_;
  std::unique_ptr<Machine> machine_;
  std::optional<LiveMove> live_;
  Cycle start_;
  Cycle last_wake_ = 0;
  std::vector<PhaseSpan> phases_;
  std::size_t next_wave_ = 0;
  std::size_t busy_nodes_ = 0;
  bool done_ = false;
  std::optional<WorkPhase> progress_{std::in_place, *fabric_.options().context, "moving images"};
  std::uint64_t bytes_to_send_ = 0;
  std::uint64_t bytes_read_ = 0;
};

MigrationRun::MigrationRun(Fabric& fabric, const Migration& migration, MigrationWatcher* watcher,
                           Account account)
    : host_(std::make_unique<Host>(fabric, migration, watcher, account)) {}

MigrationRun::~MigrationRun() = default;

bool MigrationRun::done() const { return host_->done(); }
std::span<const std::uint8_t> MigrationRun::memory(NodeId node) const {
  return host_->memory(node);
}
MigrationResult MigrationRun::result() const { return host_->result(); }

MigrationResult migrate(Fabric& fabric, const Migration& migration) {
  const Counters before = fabric.counters();
  const MigrationRun run(fabric, migration);
  const RunEnd end = fabric.run();
  MigrationResult result = run.result();
  const std::vector<std::string> own = std::exchange(result.verdict, judge(fabric, end)).failures;
  result.verdict.failures.insert(result.verdict.failures.end(), own.begin(), own.end());
  if (!run.done() && result.verdict.ok())
    result.verdict.failures = {"the migration did not finish"};
  result.verdict.counters = result.verdict.counters - before;
  if (migration.promises_no_blocking && fabric.config().router.ports == Ports::kAll) {
    require_no_blocking(result.verdict);
  }
  return result;
}

Migration migration_of(const MovePlan& plan, ByteCount bytes) {
  return {{{"job", plan.from, plan.to, bytes}},
          schedule_of(plan, bytes),
          plan.strategy == Strategy::kMultipath || plan.strategy == Strategy::kSingle};
}

}  // namespace flitcube
