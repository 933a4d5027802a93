#include "models/config/timing.h"
#include "models/tlm/address_map.h"
#include "tests/models/tlm/platform.h"
#include "tests/support/program.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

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
  EXPECT_EQ(nanoseconds_to_write(System({}, {}, 2.5)), 2.5 * at_one_nanosecond);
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
    // The checker would read all that data.
    Access huge(tlm::TLM_READ_COMMAND, 3, 0, {1});
    huge.set_data_length(kMaxImageBytes - 7);
    huge.set_streaming_width(0);
    sc_time delay;
    system.network.target_socket[0].get_base_export()->b_transport(huge, delay);
    EXPECT_EQ(huge.get_response_status(), tlm::TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(
        status_of(3, 0, [](Access& access) { access.set_byte_enable_ptr(access.data.data()); }),
        tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  }});
  EXPECT_EQ(std::exchange(system.broken_rules, {}).size(), 1);
}

TEST(TlmFabric, PassesDebugAccessesWithoutFlits) {
  System system;
  Access access(tlm::TLM_WRITE_COMMAND, 5, 16, {42});
  system.run({[&] { EXPECT_EQ(system.tiles[0].socket->transport_dbg(access), 1); }});
  EXPECT_EQ(system.tiles[5].memory[16], 42);
  EXPECT_EQ(access.get_address(), TlmFabric::address(5, 16));
  EXPECT_EQ(system.network.fabric().counters().flit_hops, 0);
}

TEST(TlmFabric, CarriesByteEnablesAndStreams) {
  System system;
  const auto with = [&](Access&& access, Bytes enables, unsigned width) {
    access.set_byte_enable_ptr(enables.empty() ? nullptr : enables.data());
    access.set_byte_enable_length(enables.size());
    access.set_streaming_width(width);
    return system.transport(0, std::move(access));
  };
  const auto memory = [&] { return system.transport(1, {tlm::TLM_READ_COMMAND, 5, 0, Bytes(12)}); };
  system.run({[&] {
    with({tlm::TLM_WRITE_COMMAND, 5, 0, counting_from(1, 12)},
         {0xff, 0, 0, 0xff, 0, 0, 0, 0, 0, 0xff}, 12);
    EXPECT_EQ(memory(), (Bytes{1, 0, 0, 4, 0, 0, 0, 0, 0, 10, 11, 0}));
    with({tlm::TLM_WRITE_COMMAND, 5, 4, counting_from(20, 6)}, {}, 2);
    EXPECT_EQ(memory(), (Bytes{1, 0, 0, 4, 24, 25, 0, 0, 0, 10, 11, 0}));
    EXPECT_EQ(with({tlm::TLM_READ_COMMAND, 5, 3, Bytes(6, 99)}, {0xff, 0}, 3),
              (Bytes{4, 99, 25, 99, 24, 99}));
  }});
}

TEST(TlmFabric, JoinsSocketsOfOtherWidthsToTheSameNetwork) {
  System system;
  Tile<64> wide("wide");
  // Node 0 then has two initiators.
  system.join<64>(wide.socket, system.network.add_target_socket<64>(0));
  system.join<64>(system.network.add_initiator_socket<64>(7), wide.memory_socket);
  EXPECT_REFUSED(system.network.add_target_socket<64>(8), "no node 8");
  system.run({[&] {
    for (const NodeId node : {2, 7}) {
      Access write(tlm::TLM_WRITE_COMMAND, node, 8, counting_from(node, 8));
      sc_time delay;
      wide.socket->b_transport(write, delay);
      EXPECT_EQ(system.transport(0, {tlm::TLM_READ_COMMAND, node, 8, Bytes(8)}), write.data);
    }
  }});
  EXPECT_EQ(wide.memory[8], 7);
}

TEST(TlmFabric, RefusesASecondTargetOnANode) {
  System system;
  Tile<64> wide("wide");
  system.join<64>(wide.socket, system.network.add_target_socket<64>(0));
  system.join<64>(system.network.add_initiator_socket<64>(6), wide.memory_socket);
  EXPECT_REFUSED(system.try_to_run({}), "node 6 has two targets");
}

TEST(TlmFabric, AnAddressMapLets32BitsReachEveryNode) {
  TlmOptions options;
  for (NodeId node = 7; node-- > 0;) {
    options.address_map.push_back({0x8000'0000 + 0x200 * node, 0x100, node, 0x10});
  }
  System system({}, options);
  const auto status_at = [&](std::uint32_t address, const Bytes& bytes) {
    system.transport(4, {tlm::TLM_WRITE_COMMAND, 0, address, bytes});
    return system.status;
  };
  system.run({[&] {
    for (std::uint8_t node = 0; node < 7; ++node) {
      EXPECT_EQ(status_at(0x8000'00fe + 0x200 * node, {9, node}), tlm::TLM_OK_RESPONSE);
      EXPECT_EQ(system.tiles[node].memory[0x10e], 9);
      EXPECT_EQ(system.tiles[node].memory[0x10f], node);
    }
    for (const std::uint32_t outside : {0x7fff'ffffU, 0x8000'00ffU, 0x8000'0100U, 0x9000'0000U}) {
      EXPECT_EQ(status_at(outside, {1, 2}), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    Access debug(tlm::TLM_READ_COMMAND, 0, 0x8000'02fe, Bytes(3, 5));
    EXPECT_EQ(system.tiles[0].socket->transport_dbg(debug), 2);
    EXPECT_EQ(debug.data, (Bytes{9, 1, 5}));
  }});
}

TEST(TlmFabric, RefusesABadAddressMap) {
  const auto expect_refused = [](const std::vector<TlmRegion>& map, const char* part) {
    EXPECT_REFUSED(AddressMap(map, 8), part);
  };
  expect_refused({{16, 8, 0}, {0, 17, 1}}, "0x10 overlaps the one at 0x0");
  expect_refused({{0, 0, 0}}, "is empty");
  expect_refused({{0, 1, 8}}, "node 8");
  expect_refused({{UINT64_MAX, 2, 0}}, "last address");
  expect_refused({{0, 1ULL << 32, 0, 1}}, "4 GiB");
}

template <int Kind>
struct Note : tlm::tlm_extension<Note<Kind>> {
  explicit Note(int its_value) : value(its_value) { ++alive; }
  ~Note() override { --alive; }
  tlm::tlm_extension_base* clone() const override { return nullptr; }
  void copy_from(const tlm::tlm_extension_base& /*other*/) override {}

  int value;
  static inline int alive = 0;
};

TEST(TlmFabric, CarriesExtensionsBothWays) {
  System system;
  Payload* kept = nullptr;
  system.tiles[6].on_call = [&](Payload& payload) {
    payload.set_auto_extension(new Note<1>(++payload.get_extension<Note<0>>()->value));
    (kept = &payload)->acquire();
  };
  system.run({[&] {
    for (const tlm::tlm_command command : {tlm::TLM_READ_COMMAND, tlm::TLM_IGNORE_COMMAND}) {
      Access access(command, 6, 0, {3});
      access.managed().set_extension(new Note<0>(10));
      sc_time delay;
      system.tiles[1].socket->b_transport(access, delay);
      EXPECT_EQ(access.get_extension<Note<0>>()->value, 11);
      EXPECT_EQ(access.get_extension<Note<1>>()->value, 11);
      EXPECT_EQ(kept->get_command(), command);
      kept->release();
      access.release();
      EXPECT_EQ(Note<0>::alive - Note<1>::alive, 1);
    }
  }});
  EXPECT_EQ(Note<0>::alive, 0);
}

TEST(TlmFabric, OutlivesAnInitiatorThatIsKilled) {
  System system;
  system.tiles[6].on_call = [](Payload& payload) {
    sc_core::wait(20, SC_NS);
    EXPECT_EQ(payload.get_extension<Note<0>>(), nullptr);
  };
  system.run({[&] {
    // On its way, and then inside the target.
    for (const NodeId ns : {2, 15}) {
      sc_core::sc_process_handle victim = sc_core::sc_spawn([&] {
        Access access(tlm::TLM_WRITE_COMMAND, 6, ns, {1});
        access.set_extension(new Note<0>(1));
        system.transport(ns % 7, std::move(access));
      });
      sc_core::wait(ns, SC_NS);
      victim.kill();
      sc_core::wait(100, SC_NS);
      EXPECT_EQ(system.tiles[6].memory[ns], 1);
    }
  }});
  EXPECT_EQ(Note<0>::alive, 0);
}

std::vector<double> times_of_crossing_writes(Engine engine, const FabricOptions& options = {}) {
  // The prebuilt RTL has four links.
  System system({.engine = engine}, {.fabric = options}, 2, 4);
  std::vector<double> times(7);
  std::vector<std::function<void()>> threads;
  for (NodeId node = 0; node < 7; ++node) {
    threads.emplace_back([&, node] {
      system.transport(node, {tlm::TLM_WRITE_COMMAND, node % 2, 64 * node, Bytes(50, node)});
      EXPECT_EQ(system.tiles[node % 2].memory[64 * node + 49], node);
      times[node] = sc_time_stamp() / sc_time(1, SC_NS);
    });
  }
  system.run(threads);
  return times;
}

TEST(TlmFabric, TakesTheSameTimesOnEveryEngine) {
  for (const Engine engine : {Engine::kPins, Engine::kRtl, Engine::kCosim}) {
    EXPECT_EQ(times_of_crossing_writes(engine), times_of_crossing_writes(Engine::kFast));
  }
  EXPECT_EQ(times_of_crossing_writes(Engine::kRtl, {.rtl_dir = source_path("rtl")}),
            times_of_crossing_writes(Engine::kFast));
}

TEST(TlmFabric, ReportsANetworkThatFails) {
  const auto error_of = [](const FabricOptions& options) {
    System system({.engine = Engine::kPins}, {.fabric = options});
    return system.try_to_run({[&] { system.transport(0, {tlm::TLM_WRITE_COMMAND, 1, 0, {1}}); }});
  };
  EXPECT_THAT(error_of({.fault = Fault{Fault::Kind::kCorruptFlit, {0, 0}, 2}}),
              HasSubstr("differs"));
  EXPECT_THAT(error_of({.link_deaths = {{0, 1, 0}}}), HasSubstr("node 0 to node 1 was lost"));
  System starved({.router = {.buffer_flits = 1}, .engine = Engine::kPins},
                 {.fabric = {.fault = Fault{Fault::Kind::kLoseCredit, {0, 0}, 0}}});
  EXPECT_THAT(starved.try_to_run({[&] {
    starved.transport(0, {tlm::TLM_WRITE_COMMAND, 1, 0, {1}});
  }}),
              testing::AnyOf(HasSubstr("never arrive: 1"), HasSubstr("credit")));
}

}  // namespace
}  // namespace flitcube
