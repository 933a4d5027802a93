#include "models/tlm/tlm_fabric.h"

#include <gmock/gmock.h>

#include <functional>
#include <numeric>

#include "models/config/timing.h"
#include "models/pins/kernel.h"
#include "sw/base/input_error.h"
#include "sw/topology/hypercube.h"

namespace flitcube {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using sc_core::sc_time_stamp;
using Bytes = std::vector<std::uint8_t>;

// A processor and a memory.
struct Tile : sc_core::sc_module {
  explicit Tile(const sc_core::sc_module_name& module_name) : sc_module(module_name) {
    memory_socket.register_b_transport(this, &Tile::b_transport);
    memory_socket.register_transport_dbg(this, &Tile::copy);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    delay += latency;
    payload.set_response_status(copy(payload) != 0 ? tlm::TLM_OK_RESPONSE
                                                   : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  unsigned copy(tlm::tlm_generic_payload& payload) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() + length > memory.size()) return 0;
    std::uint8_t* place = &memory[payload.get_address()];
    payload.is_write() ? std::copy_n(payload.get_data_ptr(), length, place)
                       : std::copy_n(place, length, payload.get_data_ptr());
    return length;
  }

  tlm_utils::simple_initiator_socket<Tile> socket{"socket"};
  tlm_utils::simple_target_socket<Tile> memory_socket{"memory_socket"};
  Bytes memory = Bytes(4096);
  sc_time latency;
};

struct Access : tlm::tlm_generic_payload {
  Access(tlm::tlm_command command, NodeId node, std::uint32_t local, Bytes initial)
      : data(std::move(initial)) {
    set_command(command);
    set_address(TlmFabric::address(node, local));
    set_data_ptr(data.data());
    set_data_length(data.size());
    set_streaming_width(data.size());
  }

  Bytes data;
};

// A 3-cube with a tile on every node but the last.
struct System {
  explicit System(const Config& config = {}, double period_ns = 1)
      : clock("clock", period_ns, SC_NS), network("network", cube, config) {
    network.clk_i(clock);
    for (NodeId node = 0; node < tiles.size(); ++node) {
      tiles[node].socket(network.target_socket[node]);
      network.initiator_socket[node](tiles[node].memory_socket);
    }
  }

  void run(const std::vector<std::function<void()>>& threads) {
    std::size_t running = threads.size();
    for (const auto& thread : threads) {
      sc_core::sc_spawn([&] {
        thread();
        if (--running == 0) sc_core::sc_pause();
      });
    }
    sc_core::sc_start(sc_time(1, sc_core::SC_MS));
    EXPECT_EQ(running, 0);
  }

  Bytes transport(NodeId source, Access&& access, sc_time delay = {}) {
    tiles[source].socket->b_transport(access, delay);
    status = access.get_response_status();
    return access.data;
  }

  Kernel kernel;
  Kernel::Scope scope{kernel};
  Hypercube cube{3};
  sc_core::sc_clock clock;
  TlmFabric network;
  sc_core::sc_vector<Tile> tiles{"tiles", 7};
  tlm::tlm_response_status status = tlm::TLM_INCOMPLETE_RESPONSE;
};

Bytes counting_from(unsigned first, std::size_t size) {
  Bytes bytes(size);
  std::iota(bytes.begin(), bytes.end(), static_cast<std::uint8_t>(first));
  return bytes;
}

double nanoseconds_to_write(System&& system, sc_time delay = {}) {
  system.run({[&] { system.transport(1, {tlm::TLM_WRITE_COMMAND, 6, 0, Bytes(400)}, delay); }});
  return sc_time_stamp() / sc_time(1, SC_NS);
}

TEST(TlmFabric, CarriesEveryByteBetweenAllNodesAtOnce) {
  for (const Config& config :
       {Config{}, Config{.router = {.flit_bytes = 3, .vcs = 4}, .node = {.max_packet_flits = 9}},
        Config{.router = {.switching = Switching::kCircuit, .ports = Ports::kOne}}}) {
    System system(config);
    std::vector<std::function<void()>> threads;
    for (NodeId pair = 0; pair < 49; ++pair) {
      threads.emplace_back([&system, pair, source = pair / 7, target = pair % 7] {
        const Bytes bytes = counting_from(pair, 1 + 5 * pair);
        system.transport(source, {tlm::TLM_WRITE_COMMAND, target, 256 * source, bytes});
        EXPECT_EQ(system.tiles[target].memory[256 * source], pair);
        EXPECT_EQ(system.transport(
                      source, {tlm::TLM_READ_COMMAND, target, 256 * source, Bytes(bytes.size())}),
                  bytes);
      });
    }
    system.run(threads);
    EXPECT_GT(system.network.fabric().counters().blocked_cycles, 0);
  }
}

TEST(TlmFabric, TakesAsLongAsTheRequestAndTheReplyTravel) {
  const PacketFormat format(3, 1, 4);
  const Cycle request = unloaded_latency({}, format, 3, 2 + (8 + 400) / 4);
  const Cycle reply = unloaded_latency({}, format, 3, 2 + 1);
  EXPECT_EQ(nanoseconds_to_write(System()), 1 + request + 1 + reply);
}

TEST(TlmFabric, FollowsTheUsersClock) {
  const double at_one_nanosecond = nanoseconds_to_write(System());
  EXPECT_EQ(nanoseconds_to_write(System({}, 2.5)), 2.5 * at_one_nanosecond);
}

TEST(TlmFabric, AddsAnnotatedDelaysAndStartUpCosts) {
  const double plain = nanoseconds_to_write(System());
  System system({.node = {.startup_cycles = 100}});
  system.tiles[6].latency = sc_time(30, SC_NS);
  EXPECT_EQ(nanoseconds_to_write(std::move(system), sc_time(7, SC_NS)), plain + 7 + 30 + 2 * 100);
}

TEST(TlmFabric, CountsIdleCycles) {
  System system;
  system.run({[] { sc_core::wait(99.5, SC_NS); }});
  EXPECT_EQ(system.network.fabric().now(), 100);
}

TEST(TlmFabric, AnswersWhatItCannotCarryWithTheStandardErrors) {
  System system;
  const auto status_of = [&](NodeId node, std::uint32_t local, const auto& change) {
    Access access(tlm::TLM_READ_COMMAND, node, local, {1, 2});
    change(access);
    EXPECT_EQ(system.transport(0, std::move(access)), (Bytes{1, 2}));
    return system.status;
  };
  system.run({[&] {
    const auto plain = [](Access&) {};
    EXPECT_EQ(status_of(8, 0, plain), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(status_of(7, 0, plain), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(status_of(3, 4095, plain), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(status_of(3, 0, [](Access& access) { access.set_streaming_width(1); }),
              tlm::TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(
        status_of(3, 0, [](Access& access) { access.set_byte_enable_ptr(access.data.data()); }),
        tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  }});
}

TEST(TlmFabric, PassesDebugAccessesWithoutFlits) {
  System system;
  Access access(tlm::TLM_WRITE_COMMAND, 5, 16, {42});
  system.run({[&] { EXPECT_EQ(system.tiles[0].socket->transport_dbg(access), 1); }});
  EXPECT_EQ(system.tiles[5].memory[16], 42);
  EXPECT_EQ(access.get_address(), TlmFabric::address(5, 16));
  EXPECT_EQ(system.network.fabric().counters().flit_hops, 0);
}

TEST(TlmFabric, RefusesAnEngineWithAKernelOfItsOwn) {
  const Kernel kernel;
  const Kernel::Scope scope(kernel);
  EXPECT_THROW(TlmFabric("network", Hypercube(1), {.engine = Engine::kPins}), InputError);
}

}  // namespace
}  // namespace flitcube
