#include "models/node/send_scheduler.h"

#include <fmt/format.h>

#include <utility>

#include "sw/base/input_error.h"
#include "sw/firmware/registers.h"

namespace flitcube {

SendScheduler::SendScheduler(Fabric& fabric, Agenda& agenda, Group group, Account account)
    : fabric_(fabric),
      agenda_(agenda),
      group_(group),
      account_(account),
      delay_(fabric.config().node.startup_cycles +
             (fabric.config().node.core == CoreKind::kRv32 ? FLITCUBE_MEMORY_CYCLES : 0)) {}

void SendScheduler::add(NodeId node, const Send& send, bool is_held) {
  const Transfer transfer{group_, node, send.header, send.from, send.bytes, send.offset, account_};
  const Cycle delay = send.delay + delay_;
  const bool keeps_order = !send.may_overtake && is_split(send);
  if (delay == 0 && !is_held && !keeps_order) return fabric_.start(transfer);
  Waiting later{transfer, {send.header.begin(), send.header.end()}, delay};
  if (keeps_order) fabric_.format().keep_to_first_vc(later.header);
  is_held ? held_.push_back(std::move(later)) : launch(std::move(later));
}

void SendScheduler::release() {
  for (Waiting& send : std::exchange(held_, {})) launch(std::move(send));
}

bool SendScheduler::is_split(const Send& send) const {
  const PacketFormat& format = fabric_.format();
  return send.header.size() / format.flit_bytes() + format.placement_flits() +
             format.payload_flits(send.bytes) >
         fabric_.config().packet_limit_flits();
}

void SendScheduler::launch(Waiting send) {
  const Cycle delay = send.delay;
  auto start = [this, later = std::move(send)]() mutable {
    later.transfer.header = later.header;
    try {
      fabric_.start(later.transfer);
    } catch (const InputError& cause) {
      throw InputError(fmt::format("a send of node {}: {}", later.transfer.source, cause.what()));
    }
  };
  if (delay == 0) return start();
  agenda_.after(delay, std::move(start));
}

}  // namespace flitcube
