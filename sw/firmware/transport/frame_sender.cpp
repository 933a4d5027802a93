#include "sw/firmware/transport/frame_sender.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sw/firmware/records.h"
#include "sw/firmware/sending.h"

namespace flitcube {
namespace {

// In the sent table. A frame that is on its way has its path's index plus one.
using Carrier = std::uint16_t;
constexpr Carrier kWaiting = 0;
constexpr Carrier kAcknowledged = 0xffff;

constexpr unsigned kMostPatience = 12;

// So the nodes on a detour have room for all its frames, and for those of another.
constexpr unsigned kOpenFramesOfADetour = TransportCommand::kLongOutboxes / 2;
// At each of them, a frame waits for its own tail and for the frames before it.
constexpr unsigned kPatienceOnADetour = 4;

}  // namespace

PathState FrameSender::path_at(Hal& hal, unsigned index) const {
  return load<PathState>(hal, settings_.path_table(), index);
}

void FrameSender::keep(Hal& hal, unsigned index, const PathState& path) const {
  store(hal, settings_.path_table(), index, path);
}

void FrameSender::begin(Hal& hal) {
  bytes_ = gap_bytes_ = paths_ = finished_frames_ = first_waiting_ = first_new_ = trials_ =
      patience_ = 0;
  has_lost_a_path_ = false;
  std::memset(&hal.memory()[settings_.sent_table()], 0, settings_.frames * sizeof(Carrier));
}

void FrameSender::add_path(Hal& hal, const Send& send) {
  offset_ = paths_ == 0 ? send.offset : std::min(offset_, send.offset);
  if (settings_.has_gaps != 0) skip_to(hal, send.offset);
  bytes_ += send.bytes;
  image_ = send.from - send.offset;
  PathState path{.due = hal.read_clock() + send.delay,
                 .quota = divide_rounding_up(send.bytes, settings_.frame_bytes)};
  if (settings_.has_gaps != 0 && is_last_path(hal, send))
    path.quota += path_at(hal, --paths_).quota;
  const Address ports = settings_.frame_out(paths_) + sizeof(FrameHeader);
  for (Hop hop; !hal.format().ejects(hop = hal.format().hop_at(send.header, path.hops));) {
    store(hal, ports, path.hops++, port_with_class(hop));
  }
  keep(hal, paths_++, path);
}

// The frames of a gap count as through.
void FrameSender::skip_to(Hal& hal, ByteCount offset) {
  const ByteCount gap = offset - offset_ - bytes_;
  const std::uint32_t skipped = gap / settings_.frame_bytes;
  std::memset(&hal.memory()[settings_.sent_table() + frames() * sizeof(Carrier)],
              kAcknowledged & 0xff, skipped * sizeof(Carrier));
  finished_frames_ += skipped;
  bytes_ += gap;
  gap_bytes_ += gap;
}

bool FrameSender::is_last_path(Hal& hal, const Send& send) const {
  if (paths_ == 0) return false;
  const Address ports = settings_.frame_out(paths_ - 1) + sizeof(FrameHeader);
  const unsigned hops = path_at(hal, paths_ - 1).hops;
  for (unsigned at = 0; at < hops; ++at) {
    if (port_with_class(hal.format().hop_at(send.header, at)) != load<Port>(hal, ports, at))
      return false;
  }
  return hal.format().ejects(hal.format().hop_at(send.header, hops));
}

void FrameSender::take_detour(Hal& hal, std::span<const Port> ports) {
  if (finished_frames_ == frames()) return;
  Cycle due = kNever;
  for (unsigned index = 0; index < paths_; ++index) {
    PathState path = path_at(hal, index);
    due = std::min(due, path.due);
    take_frames_back(hal, index, path, PathState::Health::kDead);
  }
  trials_ = ports.empty() ? kMostTrials + 1 : 0;
  if (ports.empty()) return;

  // One detour takes another's place, though a frame may still be leaving from there.
  if (!path_at(hal, paths_ - 1).is_detour) keep(hal, paths_++, {.is_detour = true});
  PathState detour = path_at(hal, paths_ - 1);
  detour.due = due;
  detour.health = PathState::Health::kLive;
  detour.hops = static_cast<std::uint8_t>(ports.size());
  keep(hal, paths_ - 1, detour);
  std::memcpy(&hal.memory()[settings_.frame_out(paths_ - 1) + sizeof(FrameHeader)], ports.data(),
              ports.size());
}

Cycle FrameSender::pump(Hal& hal) {
  note_silences(hal);
  Cycle next = kNever;
  for (unsigned index = 0; index < paths_; ++index) {
    PathState path = path_at(hal, index);
    next = std::min(next, path.deadline);
    if (!may_take_a_frame(hal, path)) continue;
    if (path.due > hal.read_clock()) {
      next = std::min(next, path.due);
    } else {
      send_frame(hal, index, path);
      keep(hal, index, path);
    }
  }
  return next;
}

void FrameSender::take_frames_back(Hal& hal, unsigned index, PathState& path,
                                   PathState::Health health) {
  for (std::uint32_t frame = 0; frame < first_new_; ++frame) {
    if (load<Carrier>(hal, settings_.sent_table(), frame) != index + 1) continue;
    store(hal, settings_.sent_table(), frame, kWaiting);
    first_waiting_ = std::min(first_waiting_, frame);
  }
  path.deadline = kNever;
  path.open_frames = 0;
  path.health = health;
  keep(hal, index, path);
  has_lost_a_path_ = true;
}

void FrameSender::note_silences(Hal& hal) {
  using enum PathState::Health;
  unsigned silent_paths = 0;
  for (unsigned index = 0; index < paths_; ++index) {
    PathState path = path_at(hal, index);
    if (path.deadline <= hal.read_clock()) take_frames_back(hal, index, path, kSilent);
    silent_paths += path.health == kSilent || path.health == kDead ? 1 : 0;
  }
  if (silent_paths < paths_ || finished_frames_ == frames() || has_given_up()) return;

  // Other traffic may only have slowed them, so each gets one more frame, and longer for it.
  ++trials_;
  patience_ = std::min(patience_ + 1, kMostPatience);
  has_met_silence_ = !has_given_up();
  for (unsigned index = 0; index < paths_ && !has_given_up(); ++index) {
    PathState path = path_at(hal, index);
    if (path.health == kSilent) path.health = kOnTrial;
    keep(hal, index, path);
  }
}

bool FrameSender::may_take_a_frame(Hal& hal, const PathState& path) {
  using enum PathState::Health;
  if (path.is_busy || (path.quota == 0 && !has_lost_a_path_)) return false;
  if (path.health != kLive && (path.health != kOnTrial || path.open_frames != 0)) return false;
  if (path.is_detour && path.open_frames >= kOpenFramesOfADetour) return false;
  if (settings_.awaits_each_ack && path.open_frames != 0) return false;
  for (; first_waiting_ < frames(); ++first_waiting_) {
    if (load<Carrier>(hal, settings_.sent_table(), first_waiting_) == kWaiting) return true;
  }
  return false;
}

void FrameSender::send_frame(Hal& hal, unsigned index, PathState& path) {
  const std::uint32_t frame = first_waiting_;
  const ByteCount start = frame * settings_.frame_bytes;
  const FrameHeader header{
      .offset = offset_ + start,
      .bytes = static_cast<std::uint16_t>(std::min(settings_.frame_bytes, bytes_ - start)),
      .path = static_cast<std::uint16_t>(index),
      .epoch = settings_.epoch,
      .hops = path.hops,
      .hops_ahead = static_cast<std::uint8_t>(path.is_detour ? path.hops - 1 : 0)};
  store(hal, settings_.sent_table(), frame, static_cast<Carrier>(index + 1));
  if (frame < first_new_) {
    const auto resent = load<std::uint64_t>(hal, settings_.bytes_resent());
    store(hal, settings_.bytes_resent(), 0, resent + header.bytes);
  }
  first_new_ = std::max(first_new_, frame + 1);

  const Address out = settings_.frame_out(index);
  const std::span<std::uint8_t> memory = hal.memory();
  const auto ports = memory.subspan(out + sizeof header, header.hops - header.hops_ahead);
  Send send{.from = image_ + header.offset,
            .bytes = header.bytes,
            .offset = header.offset,
            .may_overtake = true};
  if (settings_.is_reliable) {
    std::memcpy(&memory[out + header.payload_start()], &memory[send.from], header.bytes);
    seal_frame(hal, out, header);
    send = {.from = out,
            .bytes = header.length(),
            .offset = path.is_detour ? settings_.offset_beyond(ports[0])
                                     : settings_.frame_in(index) - settings_.inbox(0),
            .may_overtake = true};
    ++path.open_frames;
  }
  path.due = hal.read_clock() + settings_.period;
  path.quota -= path.quota > 0 ? 1 : 0;
  path.leaving = send.from;
  path.is_busy = true;
  ++busy_paths_;
  send_in_order(hal, ports, send);
}

// The time runs only for frames that have left.
Cycle FrameSender::deadline_for(Hal& hal, const PathState& path) const {
  if (path.open_frames <= (path.is_busy ? 1U : 0U)) return kNever;
  const Cycle timeout = settings_.timeout + path.hops * settings_.timeout_per_hop;
  return hal.read_clock() + (timeout << patience_) * (path.is_detour ? kPatienceOnADetour : 1);
}

void FrameSender::on_left(Hal& hal, Address from) {
  for (unsigned index = 0; index < paths_; ++index) {
    PathState path = path_at(hal, index);
    if (!path.is_busy || path.leaving != from) continue;
    path.is_busy = false;
    --busy_paths_;
    if (!settings_.is_reliable) ++finished_frames_;
    if (path.deadline == kNever) path.deadline = deadline_for(hal, path);
    keep(hal, index, path);
  }
}

void FrameSender::on_ack(Hal& hal, const FrameHeader& ack) {
  if (ack.epoch != settings_.epoch || bytes_ == 0 || has_given_up()) return;
  const std::uint32_t frame = (ack.offset - offset_) / settings_.frame_bytes;
  const auto carrier = load<Carrier>(hal, settings_.sent_table(), frame);
  store(hal, settings_.sent_table(), frame, kAcknowledged);
  if (carrier != kAcknowledged) ++finished_frames_;
  // It is another path than the acknowledgement's if the frame was sent again too soon.
  if (carrier != kAcknowledged && carrier != kWaiting) {
    PathState path = path_at(hal, carrier - 1);
    if (--path.open_frames == 0) path.deadline = kNever;
    keep(hal, carrier - 1, path);
  }
  PathState path = path_at(hal, ack.path);
  if (path.health == PathState::Health::kDead) return;
  if (path.health == PathState::Health::kSilent) patience_ = std::min(patience_ + 1, kMostPatience);
  path.health = PathState::Health::kLive;
  path.deadline = deadline_for(hal, path);
  keep(hal, ack.path, path);
  trials_ = 0;
}

ByteCount FrameSender::take_finished_bytes() {
  if (finished_frames_ != frames() || busy_paths_ != 0) return 0;
  paths_ = finished_frames_ = 0;
  return std::exchange(bytes_, 0) - std::exchange(gap_bytes_, 0);
}

}  // namespace flitcube
