#include "models/node/receive_dma.h"

#include <algorithm>

namespace flitcube {

ReceiveDma::ReceiveDma(const RouterConfig& config, const PacketFormat& format, unsigned channel,
                       unsigned vc, bool acknowledges, bool gets_copies)
    : format_(format),
      channel_(channel),
      vc_(vc),
      acknowledges_(acknowledges),
      gets_copies_(gets_copies),
      buffer_(config) {}

void ReceiveDma::receive(NodeBus& bus, CreditWires& back) {
  if (buffer_.count() == 0 || !bus.is_ready(channel_)) return;
  const FlitWires& flit = buffer_.front();
  bus.on_flit_received(channel_, flit);
  back.credit |= vc_bit(vc_);

  if (flits_seen_ == 0) {
    // Only a route's last router shifts the end mark out, and only that target answers.
    const bool is_copy = gets_copies_ && flit.data != FlitWires{}.data;
    if (acknowledges_ && !flit.tail && !is_copy) back.ack |= vc_bit(vc_);
    ++flits_seen_;
  } else if (flits_seen_ <= format_.placement_flits()) {
    placement_bits_ |= flit.data[0] << 8 * (flits_seen_++ - 1) * format_.flit_bytes();
  } else {
    store(bus, flit);
  }

  if (flit.tail) {
    const Placement placement = Placement::decode(placement_bits_);
    const bool is_placed =
        flits_seen_ > format_.placement_flits() && placement != format_.no_placement();
    bus.on_packet(channel_, vc_, is_placed ? placement.offset : 0, bytes_stored_);
    flits_seen_ = 0;
    placement_bits_ = 0;
    bytes_stored_ = 0;
  }
  buffer_.pop();
}

void ReceiveDma::take(const FlitWires& flit) {
  if (!buffer_.is_full()) buffer_.push(flit);
}

void ReceiveDma::store(NodeBus& bus, const FlitWires& flit) {
  const Placement placement = Placement::decode(placement_bits_);
  if (placement == format_.no_placement()) return;
  const unsigned unused = flit.tail ? std::min(placement.padding, format_.flit_bytes()) : 0;
  const ByteCount bytes = format_.flit_bytes() - unused;
  bus.write(channel_, vc_, placement.offset + bytes_stored_,
            {reinterpret_cast<const std::uint8_t*>(flit.data.data()), bytes});
  bytes_stored_ += bytes;
}

}  // namespace flitcube
