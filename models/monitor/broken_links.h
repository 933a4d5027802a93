#pragma once

#include <optional>

#include "models/monitor/node_probe.h"
#include "models/node/link_breaker.h"

namespace flitcube {

// Makes the breakers of a network's dying links, and tells the scoreboard what they do.
class BrokenLinks final : private BreakProbe {
 public:
  // Throws InputError for a link that the network lacks.
  explicit BrokenLinks(NodeProbe::Shared& shared);

  // Nothing if the channel's link does not die.
  std::optional<LinkBreaker> breaker_of(Channel channel);

 private:
  Cycle now() const override { return shared_.now; }
  void on_cut(const FlitWires& last) override;
  void on_lost(const FlitWires& flit) override;
  void on_filler() override;

  NodeProbe::Shared& shared_;
};

}  // namespace flitcube
