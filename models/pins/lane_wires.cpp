#include "models/pins/lane_wires.h"

#include <algorithm>

namespace flitcube {

FlitWires LanesToWires::drive(Tick tick) {
  FlitWires wires;
  FlitPool& pool = lanes_.pool();
  for (unsigned vc = 0; vc < lanes_.vcs(); ++vc) {
    Lane& lane = lanes_[channel_ + vc];
    const Slot slot = lanes_.slot(lane, driven_[vc]);
    if (driven_[vc] == lane.written || slot.time > tick) continue;
    ++driven_[vc];
    wires.valid = true;
    wires.tail = slot.tail();
    wires.vc = static_cast<std::uint8_t>(vc);
    wires.length = static_cast<std::uint16_t>(sends_length_ ? pool.length(slot.flit()) : 0);
    wires.tag = pool.tag(slot.flit());
    std::copy_n(pool.data(slot.flit()), pool.words(), wires.data.begin());
    pool.release(slot.flit(), slot.tail());
    break;
  }
  return wires;
}

void LanesToWires::take_credits(std::uint8_t credits, Tick tick) {
  for (unsigned vc = 0; credits != 0 && vc < lanes_.vcs(); ++vc) {
    Lane& lane = lanes_[channel_ + vc];
    if ((credits >> vc & 1) != 0 && lane.read != driven_[vc]) {
      lanes_.slot(lane, lane.read++).time = tick;
    }
  }
}

void WiresToLanes::take_flit(const FlitWires& wires, Tick tick) {
  if (!wires.valid || wires.vc >= lanes_.vcs()) return;
  if (lanes_[channel_ + wires.vc].written - credited_[wires.vc] >= lanes_.buffer_flits()) return;
  FlitPool& pool = lanes_.pool();
  const FlitId flit = pool.take_alone(wires.tag, std::max<std::uint32_t>(wires.length, 1));
  std::copy_n(wires.data.begin(), pool.words(), pool.data(flit));
  lanes_.push(channel_ + wires.vc, flit, wires.tail, tick);
}

CreditWires WiresToLanes::drive(Tick tick) {
  CreditWires wires;
  for (unsigned vc = 0; vc < lanes_.vcs(); ++vc) {
    Lane& lane = lanes_[channel_ + vc];
    if (credited_[vc] != lane.read && lanes_.slot(lane, credited_[vc]).time <= tick) {
      ++credited_[vc];
      wires.credit |= 1U << vc;
    }
    if (lane.stall == Stall::kBlocked) wires.blocked |= 1U << vc;
    if (lane.stall == Stall::kStarved) wires.starved |= 1U << vc;
    lane.stall = Stall::kNone;
  }
  return wires;
}

}  // namespace flitcube
