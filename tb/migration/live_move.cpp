#include "tb/migration/live_move.h"

#include <algorithm>
#include <utility>

#include "sw/base/invariant.h"
#include "sw/firmware/records.h"

namespace flitcube {
namespace {

// The jobs stop once a round would be this share of the one before, or more.
constexpr double kLeastProgress = 0.9;
constexpr std::size_t kMostRounds = 30;

}  // namespace

LiveMove::LiveMove(Fabric& fabric, Machine& machine, const Migration& migration,
                   const std::vector<Image>& images, const std::map<NodeId, NodePlan>& plans,
                   ByteCount unit, MigrationWatcher* watcher, Workload& host)
    : fabric_(fabric),
      machine_(machine),
      migration_(migration),
      live_(migration.live.value()),
      plans_(plans),
      unit_(unit),
      watcher_(watcher),
      host_(host),
      links_(fabric),
      start_(fabric.now()) {
  for (const Phase& phase : migration.schedule) {
    const auto* const move = std::get_if<PlannedMove>(&phase);
    invariant(move != nullptr && move->steps == 1, "a live move has planned paths from end to end");
  }
  std::ranges::copy_if(images, std::back_inserter(images_),
                       [](const Image& image) { return image.from != image.to; });
  writes_.emplace(fabric, machine, images_, live_);
}

std::optional<std::vector<Wave>> LiveMove::next_waves() {
  using enum Stage;
  if (writes_) writes_->go_on();
  if (stage_ == kScan || stage_ == kSettle) {
    if (!rounds_.empty()) rounds_.back().cycles = fabric_.now() - round_start_;
    round_start_ = fabric_.now();
  }
  switch (stage_) {
    case kScan:
      stage_ = kSend;
      return {{scan(false)}};
    case kSend: {
      const std::uint64_t bytes = read_replies();
      const bool gains =
          rounds_.empty() ||
          static_cast<double>(bytes) < kLeastProgress * static_cast<double>(rounds_.back().bytes);
      if (bytes != 0 && gains && rounds_.size() + 1 < kMostRounds) {
        stage_ = kScan;
        return round(bytes);
      }
      stop_jobs();
      return std::nullopt;
    }
    case kStopping:
      return std::nullopt;
    case kLastScan:
      stage_ = kLastSend;
      round_start_ = fabric_.now();
      return {{scan(true)}};
    case kLastSend:
      stage_ = kSettle;
      return round(read_replies());
    case kSettle:
      stage_ = kDone;
      return {{settle()}};
    case kDone:
      break;
  }
  return std::vector<Wave>{};
}

Wave LiveMove::scan(bool keeps_last) const {
  Wave wave;
  for (const Image& image : images_) {
    const ScanCommand command{static_cast<Address>(plans_.at(image.from).map_at()), image.bytes,
                              live_.page_bytes, keeps_last ? 1U : 0U};
    wave.orders.push_back({image.from, {Opcode::kScan, command}});
  }
  return wave;
}

std::uint64_t LiveMove::read_replies() {
  std::uint64_t bytes = 0;
  for (const Image& image : images_) {
    const Address reply = plans_.at(image.from).mailbox() + sizeof(Reply);
    bytes += dirty_bytes_[image.from] =
        std::min(image.bytes, load<ByteCount>(machine_.hal(image.from), reply));
  }
  return bytes;
}

void LiveMove::stop_jobs() {
  stage_ = Stage::kStopping;
  watcher_ != nullptr ? watcher_->stop_jobs([this] { on_still(); }) : on_still();
}

void LiveMove::on_still() {
  writes_.reset();
  stop_ = fabric_.now();
  // Nodes that stay hold their job's data too, and it resumes from there.
  for (const auto& [node, data] : migration_.data) {
    machine_.write_as_job(
        node, 0, data.first(std::min<std::size_t>(data.size(), plans_.at(node).bytes_before)));
  }
  for (const Image& image : images_) {
    const auto memory = machine_.memory(image.from).first(image.bytes);
    at_stop_[image.from].assign(memory.begin(), memory.end());
  }
  stage_ = Stage::kLastScan;
  fabric_.wake_at(stop_ + (migration_.jobs.empty() ? 0 : fabric_.config().node.suspend_cycles),
                  host_);
}

std::vector<Wave> LiveMove::round(std::uint64_t bytes) {
  LiveRound& round = rounds_.emplace_back(LiveRound{.bytes = bytes});
  for (const auto& [node, own] : dirty_bytes_)
    round.pages += divide_rounding_up(own, live_.page_bytes);
  std::vector<Wave> waves = waves_of(fabric_.topology(), schedules_.emplace_back(shared_out()));
  // An empty round must not be taken for the end.
  if (waves.empty()) waves.emplace_back();
  return waves;
}

// Each send gets the share of the dirty bytes that it has of the whole image. The firmware takes
// them in their order, so it needs no offsets. Paths that are known to be dead get none, if a node
// has others.
Schedule LiveMove::shared_out() {
  links_.ask_the_links();
  struct Shares {
    std::uint64_t working = 0;
    std::uint64_t all = 0;
    std::uint64_t dealt = 0;
    ByteCount sent = 0;
  };
  std::map<NodeId, Shares> shares;
  for (const Phase& phase : migration_.schedule) {
    for (const PlannedImage& image : std::get<PlannedMove>(phase).images) {
      for (const PlannedSend& send : image.sends) {
        shares[image.from].all += send.bytes;
        shares[image.from].working += links_.works(image.from, send.route) ? send.bytes : 0;
      }
    }
  }
  Schedule schedule;
  for (const Phase& phase : migration_.schedule) {
    PlannedMove move;
    for (const PlannedImage& image : std::get<PlannedMove>(phase).images) {
      PlannedImage part{.from = image.from, .to = image.to, .bytes = image.bytes, .goes_on = true};
      Shares& own = shares[image.from];
      for (const PlannedSend& send : image.sends) {
        if (send.bytes == 0 || (own.working != 0 && !links_.works(image.from, send.route)))
          continue;
        const ByteCount dirty = dirty_bytes_.at(image.from);
        const std::uint64_t units = divide_rounding_up(dirty, unit_) * (own.dealt += send.bytes) /
                                    (own.working != 0 ? own.working : own.all);
        const auto end = static_cast<ByteCount>(std::min<std::uint64_t>(units * unit_, dirty));
        if (end != own.sent) part.sends.push_back({send.route, own.sent, end - own.sent});
        own.sent = end;
      }
      if (!part.sends.empty()) move.images.push_back(std::move(part));
    }
    if (!move.images.empty()) schedule.emplace_back(std::move(move));
  }
  return schedule;
}

Wave LiveMove::settle() const {
  Wave wave{.settles = true};
  for (const Image& image : images_)
    wave.orders.push_back({image.to, CommandBytes(Opcode::kSettle)});
  return wave;
}

Image LiveMove::at_stop(const Image& image) const {
  const auto kept = at_stop_.find(image.from);
  Image written = image;
  if (kept != at_stop_.end()) {
    written.content = kept->second;
  } else if (migration_.data.contains(image.from)) {
    written.data = migration_.data.at(image.from);
  }
  return written;
}

void LiveMove::report(MigrationResult& result) const {
  result.live_rounds = rounds_;
  result.stop = std::min(stop_ - start_, result.cycles);
  for (ImageSpan& image : result.images)
    image.start = result.stop + fabric_.config().node.suspend_cycles;
}

}  // namespace flitcube
