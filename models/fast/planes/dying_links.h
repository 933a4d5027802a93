#pragma once

#include <map>
#include <utility>
#include <vector>

#include "models/fast/planes/ledger.h"
#include "models/monitor/broken_links.h"
#include "models/router/pipeline.h"

namespace flitcube::sliced {

// The links that die during a run. Each has the plain LinkBreaker, which sees its flits one by one,
// and queues of its own, where a parcel stays until its tail has passed or is lost.
class DyingLinks {
 public:
  // Throws InputError for a link that the network lacks.
  DyingLinks(FabricState& state, Ledger& ledger);

  bool any() const { return !links_.empty(); }
  bool dies(NodeId node, unsigned channel) const {
    return state_.leads_anywhere(node, channel) &&
           state_.links.flits.bundles.at(node, channel).course.dies;
  }

  // A router sends a flit, or an answer has come back to the breaker.
  void on_sent(NodeId node, unsigned channel, unsigned vc);
  void on_answer(const Links::Single& answer);

  // In this order, once a cycle. `take` gets the answers that the near end can use in the next.
  void forward();
  template <typename Take>
  void back(Take&& take) {
    for (auto& [channel, link] : links_) {
      const CreditWires wires = link.breaker.back(std::exchange(link.answers, {}));
      const auto pass = [&, from = channel](VcMask vcs, Links::Single::Kind kind) {
        for_each_bit(vcs, from.second * state_.shape.all_vcs, [&](unsigned lane) {
          take(Links::Single{from.first, static_cast<std::uint16_t>(lane), kind});
        });
      };
      pass(wires.credit, Links::Single::Kind::kCredit);
      pass(wires.ack, Links::Single::Kind::kAck);
    }
  }

 private:
  struct DyingLink {
    Wire wire;
    QueueId first_queue = 0;
    LinkBreaker breaker;
    // The router's stages: a bit for the virtual channel of each flit.
    Pipeline<VcMask> stages;
    VcMask entering = 0;
    CreditWires answers;
    // By virtual channel: flits of the parcel at the front that have come to the breaker.
    std::vector<std::uint32_t> passed;
  };

  FlitWires flit_on(const DyingLink& link, unsigned vc);
  unsigned far_lane(const DyingLink& link, unsigned vc) const {
    return link.wire.to.channel * state_.shape.all_vcs + vc;
  }
  void forward(DyingLink& link);
  void cut(const DyingLink& link, unsigned vc);
  void shorten(NodeId node, unsigned lane, std::uint32_t by, unsigned fillers);
  void shorten(Parcel& parcel, std::uint32_t by, unsigned fillers) const;

  FabricState& state_;
  Ledger& ledger_;
  NodeProbe::Shared shared_;
  BrokenLinks breakers_{shared_};
  // By the node and the channel that they leave.
  std::map<std::pair<NodeId, unsigned>, DyingLink> links_;
};

}  // namespace flitcube::sliced
