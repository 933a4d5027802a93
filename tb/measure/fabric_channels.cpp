#include "tb/measure/fabric_channels.h"

#include "models/config/link_timing.h"
#include "models/engines/engines.h"

namespace flitcube {

FabricChannels::FabricChannels(const Fabric& fabric)
    : fabric_(fabric),
      wiring_(fabric.topology()),
      links_(wiring_.port_count()),
      locals_(fabric.config().router.local_channels(links_)),
      has_loops_(!loops_through_router(fabric.config())),
      knows_credit_loops_(has_stock_routers(fabric.config(), fabric.options())),
      loops_(credit_loops(fabric.config())) {
  for (NodeId node = 0; node < fabric.topology().endpoint_count(); ++node) {
    has_plugs_ = has_plugs_ || !fabric.topology().has_router(node);
  }
}

Port FabricChannels::port(unsigned channel) const {
  return static_cast<Port>(channel < links_ ? channel : (channel - links_) % locals_);
}

Capacity FabricChannels::capacity(NodeId node, unsigned channel, unsigned lanes) const {
  Capacity least;
  const auto lower_to = [&](double flits, Capacity::Limit limit) {
    if (flits < least.flits) least = {flits, limit};
  };
  Cycle loop = loops_.injection;
  if (kind(channel) == ChannelKind::kLink) {
    const LinkTiming link =
        link_timing(fabric_.config(), fabric_.topology(), {node, port(channel)});
    lower_to(1.0 / link.cycles_per_flit, Capacity::Limit::kNarrowLink);
    loop = credit_loop(fabric_.config(), link);
  } else if (kind(channel) != ChannelKind::kInjection) {
    lower_to(1 - fabric_.options().eject_stall, Capacity::Limit::kEjectStall);
    loop = kind(channel) == ChannelKind::kLoop ? loops_.loop : loops_.ejection;
  }
  if (is_plugged(node) && kind(channel) != ChannelKind::kLoop) {
    const Channel in{node, 0};
    const LinkTiming plug =
        link_timing(fabric_.config(), fabric_.topology(),
                    kind(channel) == ChannelKind::kInjection ? in : wiring_.reverse(in).value());
    lower_to(1.0 / plug.cycles_per_flit, Capacity::Limit::kNarrowLink);
    loop += plug.flit_cycles() - 1 + plug.wire.cycles - 1;
  }
  if (knows_credit_loops_) {
    lower_to(lanes * (fabric_.config().router.buffer_flits / static_cast<double>(loop)),
             Capacity::Limit::kCreditLoop);
  }
  return least;
}

}  // namespace flitcube
