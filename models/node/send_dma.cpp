#include "models/node/send_dma.h"

#include <algorithm>

#include "models/router/vc_picker.h"

namespace flitcube {

SendDma::SendDma(const Config& config, const PacketFormat& format, unsigned channel, unsigned vnet,
                 bool probes)
    : format_(format),
      packet_limit_(config.packet_limit_flits()),
      router_(config.router),
      node_(config.node),
      channel_(channel),
      vnet_(vnet),
      probes_(probes),
      far_buffers_(config.router),
      last_vc_(vnet * config.router.vcs) {}

bool SendDma::is_ready() {
  if (queue_.empty() || awaits_ack_) return false;
  return flits_sent_ == 0 ? begin_packet() : far_buffers_.counter(vc_).credits() > 0;
}

FlitWires SendDma::send(NodeBus& bus) {
  FlitWires flit = next_flit(bus);
  last_vc_ = vc_;
  far_buffers_.commit(flit);
  flits_sent_ = flit.tail ? 0 : flits_sent_ + 1;
  awaits_ack_ = probes_ && flits_sent_ == header_flits_;
  if (flit.tail && bytes_sent_ == queue_.front().bytes) {
    queue_.pop_front();
    bytes_sent_ = 0;
  }
  bus.on_flit_sent(channel_, flit);
  return flit;
}

void SendDma::take(const CreditWires& back) {
  far_buffers_.take_credits(back.credit);
  if (has_vc(back.ack, vc_)) awaits_ack_ = false;
}

// Sizes the next packet, and returns whether a virtual channel can take its head.
bool SendDma::begin_packet() {
  const DmaDescriptor& send = queue_.front();
  const std::uint64_t flit_bytes = format_.flit_bytes();
  const std::uint64_t bytes_left = send.bytes - bytes_sent_;
  header_flits_ = send.header.size() / flit_bytes;
  payload_from_ = header_flits_ + (send.offset ? format_.placement_flits() : 0);
  std::uint64_t payload = divide_rounding_up(bytes_left, flit_bytes);
  if (send.offset) {
    payload = std::min<std::uint64_t>(payload, packet_limit_ - payload_from_);
    const std::uint64_t room = payload * flit_bytes;
    placement_ = {static_cast<ByteCount>(*send.offset + bytes_sent_),
                  static_cast<std::uint32_t>(room - std::min(room, bytes_left))};
  }
  flits_ = payload_from_ + payload;

  const unsigned credits = std::max(credits_to_take_vc(router_, flits_), 1U);
  const unsigned of_class = vcs_of_class(first_class(send), router_.vcs);
  const VcPick pick = pick_vc(far_buffers_, in_vnet_of(last_vc_, of_class, router_), credits);
  if (!pick.vc) return false;
  vc_ = node_.inject_choice == InjectChoice::kInTurn ? next_vc_in_turn(pick.usable, last_vc_)
                                                     : *pick.vc;
  return true;
}

// A route with no hop names no class. In the loop, and from memory, such packets keep their order.
VcClass SendDma::first_class(const DmaDescriptor& send) const {
  const Hop first = send.first_hop.value_or(format_.hop_at(send.header, 0));
  const bool is_loop = channel_ == router_.local_channels(format_.ports());
  if (format_.ejects(first) && (is_loop || send.offset)) return VcClass::kFirst;
  return node_.injection_class(first.vc_class);
}

FlitWires SendDma::next_flit(NodeBus& bus) {
  const DmaDescriptor& send = queue_.front();
  const std::size_t flit_bytes = format_.flit_bytes();
  const std::uint32_t left = flits_ - flits_sent_;
  FlitWires flit{.valid = true,
                 .tail = left == 1,
                 .vc = static_cast<std::uint8_t>(vc_),
                 .length = static_cast<std::uint16_t>(router_.buffers_whole_packets() ? left : 0)};
  const std::span bytes(reinterpret_cast<std::uint8_t*>(flit.data.data()), flit_bytes);
  if (flits_sent_ < header_flits_) {
    std::copy_n(&send.header[flits_sent_ * flit_bytes], flit_bytes, bytes.begin());
  } else if (flits_sent_ < payload_from_) {
    flit.data[0] = format_.placement_flit(placement_, flits_sent_ - header_flits_);
  } else {
    const std::size_t count = std::min<std::uint64_t>(flit_bytes, send.bytes - bytes_sent_);
    bus.read(channel_, vnet_, bytes.first(count));
    bytes_sent_ += count;
  }
  return flit;
}

}  // namespace flitcube
