#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/router/input_buffer.h"
#include "models/router/live_wires.h"
#include "models/router/output_stage.h"
#include "models/router/output_state.h"
#include "models/router/priority.h"
#include "models/router/route_stage.h"
#include "models/router/switch_allocator.h"
#include "models/router/vc_allocator.h"

namespace flitcube {

// The router of docs/reference/router.md, as it is after reset. It agrees with the RTL on every
// wire in every cycle, and their files pair up by name: route_stage.h with
// rtl/flitcube_route_stage.sv, and so on. wires.h stands for the RTL's ports, and the clock gates
// have no file here.
//
// An input or output that is idle gets no clock edges, as if its clock were gated. So whatever
// state may change with no flit about must be named in an is_idle().
class Router : public RouterWires {
 public:
  // Throws InputError for more than kMaxChannels.
  Router(const RouterConfig& config, unsigned links);

  // A rising edge: takes the inputs of the cycle that ends, and sets the outputs of the next.
  void clock();
  // The same, for a caller who knows which inputs are live. Returns the outputs that it has set.
  WireSet clock(const WireSet& live);
  // Its outputs are silent, and an edge would change nothing unless an input is live.
  bool is_idle() const { return busy_inputs_.empty() && busy_outputs_.empty(); }

 private:
  // One virtual channel of one input.
  struct Input {
    unsigned channel;
    unsigned vc;
    RouteStage route;
    InputBuffer buffer;
    Rank rank;

    bool is_idle() const { return buffer.count() == 0 && route.is_idle(); }
  };

  std::span<Input> inputs_of(unsigned channel) {
    return {&inputs_[std::size_t{channel} * config_.all_vcs()], config_.all_vcs()};
  }
  void request_outputs();
  void request(const Input& input, unsigned output);
  void ask(const Input& input, unsigned output);
  void allocate_vcs();
  bool forward_if_granted(Input& input, RouteStage::State state, unsigned output);
  void forward_winners();
  void take_flit(unsigned channel);
  void stop_idle_clocks();
  unsigned requester(const Input& input, unsigned output) const;

  RouterConfig config_;
  unsigned links_;
  // The channels that are not idle.
  ChannelSet busy_inputs_;
  ChannelSet busy_outputs_;
  // By channel, then by virtual channel.
  std::vector<Input> inputs_;
  // By channel.
  std::vector<OutputStage> stages_;
  std::vector<OutputState> states_;
  Reservations reservations_;
  // Absent unless virtual networks have ranks.
  std::unique_ptr<Priority> priority_;
  // Absent where heads pick their own virtual channels.
  std::unique_ptr<VirtualChannelAllocator> vc_allocator_;
  // Takes the place of the outputs' arbiters where virtual channels share a crossbar input.
  std::unique_ptr<SwitchAllocator> switch_allocator_;
  std::unique_ptr<const RouteRules> rules_;
};

}  // namespace flitcube
