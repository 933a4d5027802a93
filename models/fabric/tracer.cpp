#include "models/fabric/tracer.h"

#include <algorithm>
#include <utility>

#include "models/fabric/packet_record.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxLaterStreams = 2000;

// Joins `stream` to the last of `streams` if it starts within `pause` of that one's end.
void append_stream(std::vector<Stream>& streams, Stream stream, Cycle pause) {
  if (streams.empty() || stream.first > streams.back().last + pause) {
    streams.push_back(std::move(stream));
    return;
  }
  Stream& joined = streams.back();
  joined.packets += stream.packets;
  joined.first = std::min(joined.first, stream.first);
  joined.last = stream.last;
  for (std::size_t hop = 0; hop < joined.uses.size(); ++hop) {
    ChannelUse& use = joined.uses[hop];
    use.flits += stream.uses[hop].flits;
    use.first = std::min(use.first, stream.uses[hop].first);
    use.last = std::max(use.last, stream.uses[hop].last);
  }
}

}  // namespace

void Tracer::on_flit(Channel link, unsigned vc, Tag tag, bool tail, Cycle cycle) {
  const auto far = topology_.reverse(link);
  if (!far) return;
  std::vector<OpenUse>& uses = in_flight_[tag];
  auto open = std::find_if(uses.begin(), uses.end(), [&](const OpenUse& known) {
    return !known.ended && Channel{known.use.from, known.use.port} == link && known.use.vc == vc;
  });
  if (open == uses.end()) {
    open = uses.insert(open, {{.from = link.node,
                               .to = far->node,
                               .port = link.port,
                               .vc = static_cast<std::uint8_t>(vc),
                               .first = cycle}});
  }
  ++open->use.flits;
  open->use.last = cycle;
  open->ended = tail;
}

void Tracer::on_delivery(Tag tag, const Delivery& delivery) {
  Stream packet{delivery.source, delivery.target, 1, delivery.injected, delivery.delivered, {}};
  packet.uses = take_uses(tag);
  if (trace_.packets.size() == Trace::kMaxPackets) {
    trace_.truncated = true;
  } else {
    for (ChannelUse use : packet.uses) {
      use.packet = static_cast<std::uint32_t>(trace_.packets.size());
      trace_.uses.push_back(use);
    }
    trace_.packets.push_back(delivery);
  }
  if (delivery.bytes > 0 && !packet.uses.empty()) add_to_streams(std::move(packet));
}

void Tracer::on_loss(Tag tag, const PacketRecord& record) {
  const Delivery& sent = record.delivery;
  Stream packet{sent.source, sent.target, 0, sent.injected, sent.injected, take_uses(tag)};
  for (const ChannelUse& use : packet.uses) packet.last = std::max(packet.last, use.last);
  if (record.from_memory && !packet.uses.empty()) add_to_streams(std::move(packet));
}

std::vector<ChannelUse> Tracer::take_uses(Tag tag) {
  const std::vector<OpenUse>& open_uses = in_flight_[tag];
  std::vector<ChannelUse> uses;
  uses.reserve(open_uses.size());
  for (const OpenUse& open : open_uses) uses.push_back(open.use);
  in_flight_.erase(tag);
  return uses;
}

void Tracer::add_to_streams(Stream packet) {
  std::vector<Port> ports;
  ports.reserve(packet.uses.size());
  for (const ChannelUse& use : packet.uses) ports.push_back(use.port);
  std::vector<Stream>& streams =
      streams_[{packet.source, packet.target, std::move(ports), packet.packets > 0}];
  const std::size_t before = std::max<std::size_t>(streams.size(), 1);
  append_stream(streams, std::move(packet), trace_.stream_pause);
  later_streams_ += streams.size() - before;
  while (later_streams_ > kMaxLaterStreams) lengthen_pause();
}

void Tracer::lengthen_pause() {
  trace_.stream_pause = std::max<Cycle>(2 * trace_.stream_pause, 1);
  later_streams_ = 0;
  for (auto& [route, streams] : streams_) {
    for (Stream& stream : std::exchange(streams, {})) {
      append_stream(streams, std::move(stream), trace_.stream_pause);
    }
    later_streams_ += streams.size() - 1;
  }
}

void Tracer::take_stock(const std::function<const PacketRecord*(Tag)>& record_of) {
  trace_.streams.clear();
  for (const auto& [route, streams] : streams_) {
    trace_.streams.insert(trace_.streams.end(), streams.begin(), streams.end());
  }
  trace_.undelivered.clear();
  for (const auto& [tag, uses] : in_flight_) {
    const PacketRecord* const record = record_of(tag);
    if (record == nullptr || record->tails == 0) continue;
    const Delivery& sent = record->delivery;
    Stream packet{sent.source, sent.target, 1, sent.injected, kNever, {}};
    for (const OpenUse& open : uses) {
      packet.uses.push_back(open.use);
      if (!open.ended) packet.uses.back().last = kNever;
    }
    trace_.undelivered.push_back(std::move(packet));
  }
  std::ranges::sort(trace_.undelivered, {}, [](const Stream& packet) {
    const ChannelUse& use = packet.uses.front();
    return std::tuple(use.first, use.from, use.port);
  });
}

}  // namespace flitcube
