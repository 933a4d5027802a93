#pragma once

#include <cstdint>

#include "sw/base/types.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/link_timing.h"

namespace flitcube {

inline constexpr unsigned kMaxFlitBytes = 128;
inline constexpr unsigned kMaxBufferFlits = 4096;
inline constexpr unsigned kMaxStages = 8;
inline constexpr unsigned kMaxHeadCycles = 8;
// Of a channel, over all virtual networks.
inline constexpr unsigned kMaxVcs = 16;
inline constexpr unsigned kMaxVnets = 4;
inline constexpr unsigned kMaxStarvationLimit = 65'535;
inline constexpr Cycle kMaxOverheadCycles = 1'000'000'000'000;

enum class Switching : std::uint8_t { kWormhole, kCircuit, kCutThrough, kStoreAndForward };
enum class Arbiter : std::uint8_t {
#define FLITCUBE_ARBITER(enumerator, name, make) enumerator,
#include "models/config/arbiters.inc"
#undef FLITCUBE_ARBITER
};
// kNone is no setting: it is what a switch has, whatever the endpoints' routers do.
enum class Ports : std::uint8_t { kAll, kOne, kNone };
enum class VcAllocator : std::uint8_t { kCombined, kSpeculative, kSeparate };
enum class VcRelease : std::uint8_t { kTail, kCredit };
enum class VcChoice : std::uint8_t { kFree, kKept };
enum class Crossbar : std::uint8_t { kPerVc, kPerInput };
enum class Matching : std::uint8_t { kOutputFirst, kInputFirst };
enum class VnetPriority : std::uint8_t { kNone, kStrict };
enum class Loopback : std::uint8_t { kInterface, kRouter };
enum class InjectVcs : std::uint8_t { kClass, kAny };
enum class InjectChoice : std::uint8_t { kEmptyFirst, kInTurn };
enum class EjectVcs : std::uint8_t { kAny, kClass };
enum class CoreKind : std::uint8_t { kIdeal, kRv32 };
enum class Engine : std::uint8_t { kFast, kPins, kRtl, kCosim };

struct RouterConfig {
  unsigned flit_bytes = 4;
  unsigned buffer_flits = 8;
  unsigned stages = 1;
  Switching switching = Switching::kWormhole;
  unsigned vcs = 1;
  Arbiter arbiter = Arbiter::kRoundRobin;
  Ports ports = Ports::kAll;
  unsigned head_cycles = 0;
  VcAllocator vc_allocator = VcAllocator::kCombined;
  VcRelease vc_release = VcRelease::kTail;
  Crossbar crossbar = Crossbar::kPerVc;
  unsigned input_speedup = 1;
  Matching vc_matching = Matching::kOutputFirst;
  Matching switch_matching = Matching::kOutputFirst;
  VcChoice vc_choice = VcChoice::kFree;
  unsigned vnets = 1;
  VnetPriority priority = VnetPriority::kNone;
  unsigned starvation_limit = 0;
  bool multicast = false;
  bool adaptive = false;

  // Virtual network n has `vcs` of them, from n * `vcs` on.
  unsigned all_vcs() const { return vnets * vcs; }
  bool ranks_vnets() const { return vnets > 1 && priority == VnetPriority::kStrict; }
  // One virtual channel is the escape, and the others adapt.
  bool adapts() const { return adaptive && vcs > 1; }
  PacketFormat packet_format(unsigned link_ports, bool ejects_in_class = false) const {
    return {link_ports, vcs, flit_bytes, ejects_in_class, multicast};
  }
  // A head moves only into a buffer with room for its whole packet.
  bool buffers_whole_packets() const {
    return switching == Switching::kCutThrough || switching == Switching::kStoreAndForward;
  }
  // Injection channels, and as many ejection channels.
  unsigned local_channels(unsigned link_ports) const {
    if (ports == Ports::kNone) return 0;
    return ports == Ports::kAll ? link_ports : 1;
  }
  // An allocator takes the place of the outputs' arbiters.
  bool shares_crossbar_inputs() const { return crossbar == Crossbar::kPerInput && all_vcs() > 1; }
  // A round robin that other flits move on could pass over one head for ever. So a head that loses
  // the last virtual channel that it could take reserves that channel.
  bool heads_reserve_vcs() const {
    return all_vcs() > 1 && arbiter == Arbiter::kRoundRobin &&
           vc_allocator == VcAllocator::kCombined;
  }
};

struct NodeConfig {
  unsigned inject_cycles = 1;
  unsigned eject_cycles = 1;
  // 0 sets no limit of its own.
  unsigned max_packet_flits = 0;
  Cycle startup_cycles = 0;
  unsigned copy_bytes_per_cycle = 64;
  Cycle suspend_cycles = 0;
  Cycle resume_cycles = 0;
  Loopback loopback = Loopback::kInterface;
  // At 0, a credit takes as long to come back as a flit takes to go.
  unsigned inject_credit_cycles = 0;
  unsigned eject_credit_cycles = 0;
  InjectVcs inject_vcs = InjectVcs::kClass;
  InjectChoice inject_choice = InjectChoice::kEmptyFirst;
  EjectVcs eject_vcs = EjectVcs::kAny;
  CoreKind core = CoreKind::kIdeal;

  // What a packet may take on its injection channel. Those that must keep their order keep to one.
  VcClass injection_class(VcClass of_first_hop) const {
    const bool is_free = of_first_hop == VcClass::kAdaptive ||
                         (inject_vcs == InjectVcs::kAny && of_first_hop != VcClass::kFirst);
    return is_free ? VcClass::kAny : of_first_hop;
  }

  unsigned injection_way_back() const {
    return inject_credit_cycles != 0 ? inject_credit_cycles : inject_cycles;
  }
  unsigned ejection_way_back() const {
    return eject_credit_cycles != 0 ? eject_credit_cycles : eject_cycles;
  }
};

struct CompactionConfig {
  Cycle plan_cycles = 0;
};

struct ClockConfig {
  double mhz = 1000;
};

// Members are named as the keys of a configuration file. models/config/settings.cpp gives each its
// range and meaning.
struct Config {
  RouterConfig router;
  LinkConfig link;
  NodeConfig node;
  CompactionConfig compaction;
  ClockConfig clock;
  Engine engine = Engine::kFast;
  std::uint64_t seed = 1;
  // Whether `fast` may work ahead of the clock. The result is the same either way.
  bool skip = true;

  double seconds(Cycle cycles) const { return static_cast<double>(cycles) / (clock.mhz * 1e6); }

  // As nodes write their headers.
  PacketFormat packet_format(unsigned link_ports) const {
    return router.packet_format(link_ports,
                                router.ports == Ports::kAll || node.eject_vcs == EjectVcs::kClass);
  }

  // The longest packet, header included.
  std::uint32_t packet_limit_flits() const {
    const std::uint32_t most = router.buffers_whole_packets() ? router.buffer_flits : UINT32_MAX;
    return node.max_packet_flits != 0 && node.max_packet_flits < most ? node.max_packet_flits
                                                                      : most;
  }
  // The setting that makes that limit.
  const char* packet_limit_key() const {
    return packet_limit_flits() == node.max_packet_flits ? "node.max_packet_flits"
                                                         : "router.buffer_flits";
  }
};

// Throws InputError, naming the key, for a value out of range.
void validate(const Config& config);

}  // namespace flitcube
