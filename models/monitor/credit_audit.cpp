#include "models/monitor/credit_audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "sw/firmware/packet_format.h"

namespace flitcube {
namespace {

class CreditAudit {
 public:
  CreditAudit(const RouterConfig& config, unsigned links, const ClockAlone& clock)
      : config_(config),
        format_(config.packet_format(links)),
        channels_(links + config.local_channels(links)),
        clock_(clock),
        wires_(channels_),
        senders_(std::size_t{channels_} * config.all_vcs(), {.credits = config.buffer_flits}),
        received_(senders_.size()) {}

  // First each virtual channel is claimed by a packet of its own, so that none takes two.
  void run(Cycle timeout) {
    std::uint64_t first_packets = 0;
    for (unsigned index = 0; index < senders_.size(); ++index) {
      std::array<std::uint8_t, 2 * kMaxFlitBytes> room{};
      const auto header = format_.write_header(route_from(index), room);
      senders_[index].header.assign(header.begin(), header.end());
      senders_[index].flits = first_packet(index);
      first_packets += senders_[index].flits - spent_flits(index);
    }
    clock_until(first_packets, timeout);
    for (unsigned index = 0; index < senders_.size(); ++index) {
      senders_[index].flits = config_.buffer_flits + 1 + spent_flits(index);
    }
    clock_until(takes_one_packet() ? first_packets : senders_.size() * config_.buffer_flits,
                timeout);
    // A flit too many needs no longer than all the others took.
    for (Cycle left = cycles_ + 1; left > 0; --left) step();
  }

  std::optional<Violation> verdict(Cycle end) const {
    unsigned index = 0;
    while (index < received_.size() && received_[index] == flits_to_fill(index)) ++index;
    if (index == received_.size()) return std::nullopt;
    return Violation{
        Side::kOutput, index / config_.all_vcs(), end,
        fmt::format("{}: in the audit after the run, virtual channel {} filled {} of the {} slots "
                    "of an empty buffer",
                    received_[index] > flits_to_fill(index)
                        ? "a credit is invented"
                        : "a credit has leaked, or the port has stopped",
                    index % config_.all_vcs(), received_[index], config_.buffer_flits)};
  }

 private:
  // Upstream of one virtual channel of an input.
  struct Sender {
    std::uint32_t credits = 0;
    std::uint32_t flits = 0;
    std::uint32_t sent = 0;
    std::vector<std::uint8_t> header;
  };

  // Each input feeds an output of its own, by a turn that dimension order takes too.
  Route route_from(unsigned index) const {
    const unsigned links = format_.ports();
    const unsigned step = config_.ports == Ports::kAll ? links : 1;
    const unsigned output = (index / config_.all_vcs() + step) % channels_;
    return output < links ? Route{{static_cast<Port>(output)}} : Route{};
  }

  unsigned spent_flits(unsigned index) const {
    if (config_.buffers_whole_packets() && config_.buffer_flits == 1) return 0;
    return format_.header_flits(route_from(index).size()) - 1;
  }

  // Such a packet starts only if every credit is there, though a spent header leaves one unused.
  bool takes_one_packet() const {
    return config_.buffers_whole_packets() && config_.vc_release == VcRelease::kCredit;
  }

  std::uint32_t flits_to_fill(unsigned output) const {
    const bool is_link = output / config_.all_vcs() < format_.ports();
    const bool falls_short = takes_one_packet() && is_link && config_.buffer_flits > 1;
    return config_.buffer_flits - (falls_short ? format_.header_flits(1) - 1 : 0);
  }

  std::uint32_t first_packet(unsigned index) const {
    return config_.buffer_flits + (config_.buffers_whole_packets() ? 0 : spent_flits(index));
  }

  // The first packet goes on to the last flit, unless it must fit a buffer. Then packets of one
  // flit follow it.
  FlitWires next_flit(unsigned index) const {
    const std::uint32_t position = senders_[index].sent;
    const bool is_whole = config_.buffers_whole_packets();
    const std::uint32_t length = first_packet(index) + (is_whole ? 0 : 1);
    const std::uint32_t left = position < length ? length - position : 1;
    FlitWires flit{.valid = true,
                   .tail = left == 1,
                   .vc = static_cast<std::uint8_t>(index % config_.all_vcs()),
                   .length = static_cast<std::uint16_t>(is_whole ? left : 0),
                   .tag = index};
    const std::vector<std::uint8_t>& header = senders_[index].header;
    const std::size_t offset = position < length ? std::size_t{position} * config_.flit_bytes : 0;
    if (offset < header.size()) std::memcpy(flit.data.data(), &header[offset], config_.flit_bytes);
    return flit;
  }

  void clock_until(std::uint64_t flits, Cycle timeout) {
    for (Cycle idle = 0;
         total_ < flits && idle <= timeout + config_.buffer_flits * config_.all_vcs();) {
      const std::uint64_t before = total_;
      step();
      idle = total_ == before ? idle + 1 : 0;
    }
  }

  void step() {
    std::ranges::fill(wires_.flit_i, FlitWires{});
    for (unsigned index = 0; index < senders_.size(); ++index) {
      Sender& sender = senders_[index];
      FlitWires& wire = wires_.flit_i[index / config_.all_vcs()];
      if (wire.valid || sender.credits == 0 || sender.sent == sender.flits) continue;
      wire = next_flit(index);
      --sender.credits;
      ++sender.sent;
    }
    clock_(wires_);
    ++cycles_;
    for (unsigned index = 0; index < senders_.size(); ++index) {
      const unsigned vc = index % config_.all_vcs();
      const FlitWires& out = wires_.flit_o[index / config_.all_vcs()];
      if (has_vc(wires_.credit_o[index / config_.all_vcs()].credit, vc)) ++senders_[index].credits;
      if (!out.valid || out.vc != vc) continue;
      if (++received_[index] <= config_.buffer_flits) ++total_;
    }
  }

  RouterConfig config_;
  PacketFormat format_;
  unsigned channels_;
  const ClockAlone& clock_;
  RouterWires wires_;
  // By channel, then by virtual channel.
  std::vector<Sender> senders_;
  std::vector<std::uint32_t> received_;
  // Less any that were too many.
  std::uint64_t total_ = 0;
  Cycle cycles_ = 0;
};

}  // namespace

std::optional<Violation> audit_router(const RouterConfig& config, unsigned links, Cycle timeout,
                                      Cycle end, const ClockAlone& clock) {
  CreditAudit audit(config, links, clock);
  audit.run(timeout);
  return audit.verdict(end);
}

}  // namespace flitcube
