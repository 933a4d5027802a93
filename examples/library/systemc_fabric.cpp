// The whole fabric as one module of your own sc_main: plain routers, links and interfaces on
// signals, on your clock. A thread of yours sends a packet, and another process watches a wire.

#include <flitcube/flitcube.h>

#include <iostream>

using namespace sc_core;
using namespace flitcube;

struct Testbench : sc_module, Workload {
  std::unique_ptr<Topology> cube = make_topology("cube:3");
  sc_clock clock{"clock", 2, SC_NS};
  FabricModule network{"network", *cube, {.router = {.stages = 2}}};
  Verdict verdict;

  SC_CTOR(Testbench) {
    network.clk_i(clock);
    SC_THREAD(send);
    SC_METHOD(watch);
    sensitive << clock.posedge_event();
  }

  void send() {
    const Route route = cube->route(0, 7);
    network.fabric().inject(*this, {.source = 0, .target = 7, .route = route, .payload_flits = 2});
    verdict = judge(network.fabric(), network.wait_for_end());
    sc_pause();
  }

  void watch() {
    const FlitWires& flit = network.router(1).flit_o[1].read();
    if (flit.valid) std::cout << sc_time_stamp() << ": a flit from node 1 to node 3\n";
  }

  void on_delivery(const Delivery& delivery) override {
    std::cout << sc_time_stamp() << ": delivered in cycle " << delivery.delivered << '\n';
  }
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
  Testbench testbench("testbench");
  sc_start();
  return testbench.verdict.ok() && testbench.verdict.counters.flit_hops == 9 ? 0 : 1;
}
