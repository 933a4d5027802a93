#pragma once

#include <cstdint>
#include <vector>

#include "app/energy/gate_model.h"
#include "app/prove/simulator.h"
#include "models/fabric/pin_trace.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Up to 64 copies of a router's netlist, on the inputs that routers of a fabric had. Each output
// must be what the fabric's router gave. Flits that the router reads keep their bits, which are
// mostly zeros. All others get random ones, since a simulation has no program's data.
class NetlistRun {
 public:
  static constexpr NodeId kMostRouters = 64;

  // What changed in some cycles.
  struct Reading {
    Energy energy;
    // Of the outputs to links: on all their wires, and on `data` alone.
    std::uint64_t link_toggles = 0;
    std::uint64_t data_toggles = 0;
  };

  // The arguments must outlive it. `nodes` is in rising order.
  NetlistRun(const GateModel& model, const RouterConfig& router, unsigned link_ports,
             const PinTrace& pins, std::vector<NodeId> nodes);

  // The cycles before `until`. Throws InputError at the first output that differs.
  Reading run_to(Cycle until);
  // Cycles with no flit or credit coming in, and no check.
  Reading run_alone(Cycle cycles);

 private:
  // Of a packet. A router that drops a copy reads the whole header, to find its end.
  enum class Part : std::uint8_t { kHead, kHeaderOfCopy, kBody };

  Part part_after(Part part, const FlitWires& flit) const;
  void half_cycles();
  Reading take_reading();
  // Those of this cycle and these nodes, with the bit of each.
  std::vector<std::pair<const PinSample*, unsigned>> due(const std::vector<PinSample>& samples,
                                                         std::size_t& next) const;
  void silence_inputs();
  void drive(const PinSample& sample, unsigned lane);
  void check_outputs();
  void put(const char* port, unsigned channel, unsigned lane, const std::uint64_t* bits);
  bool shows(const char* port, unsigned channel, unsigned lane, const std::uint64_t* bits) const;
  std::uint64_t count_high(const char* port) const;

  const GateModel& model_;
  unsigned vcs_;
  unsigned links_;
  PacketFormat format_;
  unsigned channels_;
  const PinTrace& pins_;
  std::vector<NodeId> nodes_;
  std::uint64_t lanes_;
  // The model's nets, then the link outputs' data, then their other wires.
  std::vector<Literal> watched_;
  std::size_t data_wires_ = 0;
  Simulator simulator_;
  std::vector<std::uint64_t> last_, toggles_;
  // For each buffer and each lane: what its next flit is.
  std::vector<Part> parts_;
  Cycle now_ = 0;
  std::size_t next_input_ = 0;
  std::size_t next_output_ = 0;
};

}  // namespace flitcube
