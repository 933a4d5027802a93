#pragma once

#include <optional>
#include <vector>

#include "models/router/input_buffer.h"
#include "models/router/output_stage.h"
#include "models/router/output_state.h"
#include "models/router/route_stage.h"
#include "models/router/switch_allocator.h"
#include "models/router/vc_allocator.h"

namespace flitcube {

// The router of docs/router.md, as it is after reset. Each file of this folder is the RTL module of
// its name.
class Router {
 public:
  Router(const RouterConfig& config, unsigned links);

  // A rising edge: takes the inputs of the cycle that ends, and sets the outputs of the next.
  void clock();

  // One element a channel: the links, then the local channels.
  std::vector<FlitWires> flit_i;
  std::vector<CreditWires> credit_o;
  std::vector<FlitWires> flit_o;
  std::vector<CreditWires> credit_i;

 private:
  // One virtual channel of one input.
  struct Input {
    unsigned channel;
    unsigned vc;
    InputBuffer buffer;
    RouteStage route;
  };

  void request_outputs();
  void allocate_vcs();
  bool has_won(const Input& input) const;
  void forward_winners();
  void take_flit(unsigned channel);
  unsigned requester(const Input& input) const;

  RouterConfig config_;
  unsigned links_;
  // By channel, then by virtual channel.
  std::vector<Input> inputs_;
  // By channel.
  std::vector<OutputStage> stages_;
  std::vector<OutputState> states_;
  // Absent where heads pick their own virtual channels.
  std::optional<VirtualChannelAllocator> vc_allocator_;
  // Takes the place of the outputs' arbiters where virtual channels share a crossbar input.
  std::optional<SwitchAllocator> switch_allocator_;
};

}  // namespace flitcube
