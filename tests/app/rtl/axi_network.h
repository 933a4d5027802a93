#pragma once

#include <sys/stat.h>

#include <deque>
#include <fstream>
#include <optional>

#include "app/export/fabric_folder.h"
#include "models/monitor/node_probe.h"
#include "models/node/receive_dma.h"
#include "models/node/send_dma.h"
#include "sw/base/invariant.h"
#include "tests/app/rtl/scripted_fabric.h"
#include "tests/support/program.h"

namespace flitcube {

// An exported raw fabric of all-port routers in Icarus Verilog, with DMAs on its ports. Credits and
// circuits are left to the RTL. It carries no tags, so each port must receive from one sender.
class AxiNetwork final : public Network {
 public:
  explicit AxiNetwork(const NetworkContext& context)
      : shared_{context, {context.config, context.topology.port_count(), 0}},
        links_(context.topology.port_count()) {
    const PacketFormat& format = context.scoreboard.format();
    for (NodeId node = 0; node < context.topology.node_count(); ++node) {
      probes_.emplace_back(shared_, node);
      for (unsigned channel = 0; channel < links_; ++channel) {
        streams_.push_back({SendDma(context.config, format, channel, 0, false),
                            ReceiveDma(context.config.router, format, channel, 0, false, false)});
      }
    }
    start_simulator(context);
  }

  void enqueue(Tag tag) override {
    PacketRecord& packet = scoreboard()[tag];
    const PacketFormat& format = scoreboard().format();
    Channel entry{packet.delivery.source};
    for (unsigned hop = 0; hop < packet.delivery.hops; ++hop) {
      const Port port = format.hop_at(packet.header(format.flit_bytes()), hop).port;
      entry = shared_.context.topology.reverse({entry.node, port}).value();
    }
    Stream& stream = streams_[packet.delivery.source * links_ + packet.channel];
    stream.target = entry.node * links_ + entry.port;
    stream.sender.queue(probes_[packet.delivery.source].describe(tag));
  }

  void receive(Cycle now, Cycle /*until*/) override {
    shared_.now = now;
    counters_.blocked_cycles += number();
    for (std::uint64_t beats = number(); beats > 0; --beats) {
      const std::size_t index = number();
      Stream& stream = streams_.at(index);
      FlitWires flit{.valid = true, .tag = stream.tags.at(0)};
      invariant(number() == 0, "a migration keeps to virtual channel 0");
      flit.tail = number() != 0;
      flit.data[0] = number();
      if (flit.tail) stream.tags.pop_front();
      CreditWires unused;
      stream.receiver.take(flit);
      stream.receiver.receive(probes_[index / links_], unused);
    }
    shared_.announce_arrivals();
  }

  void send(Cycle /*now*/, Cycle /*until*/) override {
    std::vector<std::size_t> offering;
    for (std::size_t index = 0; index < streams_.size(); ++index) {
      Stream& stream = streams_[index];
      if (!stream.beat.valid && stream.sender.is_ready()) {
        stream.beat = stream.sender.send(probes_[index / links_]);
      }
      if (stream.beat.valid) offering.push_back(index);
    }
    to_ << offering.size() << '\n';
    for (const std::size_t index : offering) {
      const FlitWires& beat = streams_[index].beat;
      to_ << index << " 0 " << beat.tail << ' ' << beat.length << ' ' << beat.data[0] << '\n';
    }
    to_.flush();
    for (const std::size_t index : offering) {
      if (number() != 0) on_beat_taken(streams_[index]);
    }
  }

  void discard_queued() override {}
  bool is_quiet() const override { return shared_.context.scoreboard.packets() == 0; }
  Counters counters() const override { return counters_; }
  std::uint64_t flits_sent(Channel /*channel*/) const override { return 0; }
  Activity activity() const override { return {}; }
  Census census() const override { return {}; }
  std::vector<Wait> waits() const override { return {}; }

 private:
  struct Stream {
    SendDma sender;
    ReceiveDma receiver;
    FlitWires beat;
    bool in_packet = false;
    std::size_t target = 0;
    // Of the packets on their way here.
    std::deque<Tag> tags;
  };

  Scoreboard& scoreboard() const { return shared_.context.scoreboard; }

  void start_simulator(const NetworkContext& context) {
    const std::string folder = scratch_.path("fabric");
    FabricFolder(context.topology, context.config, {}).write(folder);
    build_in_icarus("flitcube_axi_host", folder);
    for (const char* pipe : {"to", "from"}) mkfifo(scratch_.path(pipe).c_str(), 0600);
    simulator_.emplace(std::vector<std::string>{"sh", "-c", "exec vvp host <../to >../from"},
                       folder);
    to_.open(scratch_.path("to"));
    from_.open(scratch_.path("from"));
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    invariant(static_cast<bool>(from_ >> value), "the simulator answers with numbers");
    return value;
  }

  void on_beat_taken(Stream& stream) {
    if (!stream.in_packet) streams_[stream.target].tags.push_back(stream.beat.tag);
    stream.in_packet = !stream.beat.tail;
    stream.beat = {};
    stream.sender.take({.credit = 1});
  }

  NodeProbe::Shared shared_;
  unsigned links_;
  std::vector<NodeProbe> probes_;
  std::vector<Stream> streams_;
  Counters counters_;
  ScratchFolder scratch_;
  std::optional<Process> simulator_;
  std::ofstream to_;
  std::ifstream from_;
};

}  // namespace flitcube
