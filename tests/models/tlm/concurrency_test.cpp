#include <deque>

#include "sw/base/random.h"
#include "tests/models/tlm/platform.h"

// What a deadlocked thread owns is never freed, since SystemC does not unwind its stack.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

namespace flitcube {
namespace {

using testing::HasSubstr;

// With a tile on node 7 too.
struct FullSystem : System {
  explicit FullSystem(const TlmOptions& options) : System({}, options) {
    join<32>(last.socket, network.target_socket[7]);
    join<32>(network.initiator_socket[7], last.memory_socket);
  }

  Tile<32> last{"last"};
};

constexpr int kNobodyWrites = -1;

// A read of node 7 waits until there has been a write, which node 1 sends later. Gives the error,
// or else the time at which the read ended.
std::string try_mailbox(const TlmOptions& options, int write_ns = 100) {
  FullSystem system(options);
  sc_core::sc_event written;
  system.last.on_call = [&](Payload& payload) {
    payload.is_read() ? sc_core::wait(written) : written.notify(sc_core::SC_ZERO_TIME);
  };
  sc_time read_at;
  const std::string error = system.try_to_run(
      {[&] {
         EXPECT_EQ(system.transport(0, {tlm::TLM_READ_COMMAND, 7, 0, Bytes(4)}), Bytes(4, 42));
         read_at = sc_time_stamp();
       },
       [&] {
         if (write_ns == kNobodyWrites) return;
         system.transport(1, {tlm::TLM_WRITE_COMMAND, 7, 0, Bytes(4, 42)},
                          sc_time(write_ns, SC_NS));
       }});
  return error.empty() ? read_at.to_string() : error;
}

int warnings() { return sc_core::sc_report_handler::get_count(sc_core::SC_WARNING); }

TEST(TlmCalls, AMailboxWorksByDefault) {
  const int before = warnings();
  EXPECT_EQ(try_mailbox({}), "125 ns");
  EXPECT_EQ(try_mailbox({}, 50'100), "50125 ns");
  EXPECT_EQ(warnings(), before);
}

TEST(TlmCalls, AMailboxThatIsServedOneCallAtATimeIsReported) {
  const int before = warnings();
  EXPECT_THAT(try_mailbox({.concurrent = false, .call_timeout = 2000}),
              HasSubstr("node 7 waits inside b_transport, and has held up a call from node 1 for "
                        "2000 cycles"));
  EXPECT_GT(warnings(), before);
}

TEST(TlmCalls, AReadThatNobodyAnswersIsAnErrorOrElseAWarningAtTheEnd) {
  for (const bool concurrent : {false, true}) {
    EXPECT_THAT(try_mailbox({.concurrent = concurrent, .call_timeout = 2000}, kNobodyWrites),
                HasSubstr("node 7 has waited inside b_transport, with a call from node 0"));
    const int before = warnings();
    EXPECT_EQ(try_mailbox({.concurrent = concurrent}, kNobodyWrites), "it hangs");
    EXPECT_EQ(warnings(), before + 1);
  }
}

// The time at which so many initiators have all read node 7's memory.
sc_time time_of_reads(const TlmOptions& options, NodeId readers, const sc_time& latency) {
  FullSystem system(options);
  system.last.latency = latency;
  std::vector<std::function<void()>> threads;
  threads.reserve(readers);
  for (NodeId node = 0; node < readers; ++node) {
    threads.emplace_back([&, node] {
      system.transport(node, {tlm::TLM_READ_COMMAND, 7, 0, Bytes(4)}, sc_time(1, SC_NS));
    });
  }
  system.run(threads);
  return sc_time_stamp();
}

TEST(TlmCalls, TheDelaysThatAMemoryAnnotatesOverlapByDefault) {
  EXPECT_EQ(time_of_reads({}, 7, sc_time(500, SC_NS)), sc_time(535, SC_NS));
  EXPECT_EQ(time_of_reads({.concurrent = false}, 7, sc_time(500, SC_NS)), sc_time(3523, SC_NS));
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    const auto readers = static_cast<NodeId>(1 + random.below(7));
    const sc_time latency(static_cast<double>(random.below(2000)), SC_NS);
    EXPECT_EQ(time_of_reads({}, readers, latency), time_of_reads({}, readers, {}) + latency);
  }
}

TEST(TlmCalls, ASlowTargetIsNoError) {
  System system({}, {.concurrent = false, .call_timeout = 100});
  system.tiles[3].on_call = [](Payload&) { sc_core::wait(90, SC_NS); };
  system.tiles[3].latency = sc_time(500, SC_NS);
  system.run({4, [&] { system.transport(0, {tlm::TLM_READ_COMMAND, 3, 0, {0}}); }});
}

// Each write lists the nodes that are to pass it on, from inside b_transport.
std::string try_chains(const std::vector<Bytes>& chains,
                       const TlmOptions& options = {.concurrent = false}, double apart_ns = 0) {
  System system({}, options);
  const auto pass_on = [&](NodeId from, const std::uint8_t* first, const std::uint8_t* last) {
    system.transport(from, {tlm::TLM_WRITE_COMMAND, *first, 0, Bytes(first, last)});
    EXPECT_EQ(system.status, tlm::TLM_OK_RESPONSE);
  };
  for (NodeId node = 0; node < 7; ++node) {
    system.tiles[node].on_call = [&, node](Payload& payload) {
      const std::uint8_t* const chain = payload.get_data_ptr();
      if (payload.get_data_length() > 1)
        pass_on(node, chain + 1, chain + payload.get_data_length());
    };
  }
  std::vector<std::function<void()>> threads;
  threads.reserve(chains.size());
  for (const Bytes& chain : chains) {
    threads.emplace_back([&, start = apart_ns * threads.size()] {
      sc_core::wait(start, SC_NS);
      pass_on(0, chain.data(), chain.data() + chain.size());
    });
  }
  return system.try_to_run(threads);
}

TEST(TlmCalls, NestedCallsAreReportedOnlyIfTheyFormACircle) {
  EXPECT_EQ(try_chains({{1, 2, 3}, {2, 3}, {1, 3}}), "");
  EXPECT_THAT(try_chains({{1, 1}}), HasSubstr("b_transport: 1 -> 1;"));
  EXPECT_THAT(try_chains({{1, 2, 4, 1}}), HasSubstr("b_transport: 4 -> 1 -> 2 -> 4;"));
  EXPECT_THAT(try_chains({{1, 2}, {2, 1}}), HasSubstr("deadlock"));
  EXPECT_EQ(try_chains({{1, 1}, {1, 2, 4, 1}, {2, 1}}, {}), "");
}

TEST(TlmCalls, ACallWhoseReplyIsOnItsWayClosesNoCircle) {
  // Node 6 has answered node 1 by the time that the call from node 0, behind it, arrives.
  int finished = 0;
  for (int apart_ns = 0; apart_ns < 40; ++apart_ns) {
    const std::string error = try_chains({{1, 6}, {6, 1}}, {.concurrent = false}, apart_ns);
    finished += int{error.empty()};
    EXPECT_EQ(error.empty(), finished != 0) << apart_ns;
    EXPECT_NE(error, "it hangs");
  }
  // The first chain alone takes over 20 cycles, until node 1 has its reply.
  EXPECT_GT(finished, 25);
  EXPECT_LT(finished, 40);
}

enum class Ending { kCompleted, kUpdated, kLater };

struct Pipeline {
  std::size_t most_in_flight = 0;
  std::vector<sc_time> responses;
};

// Node 0 writes many bytes and reads the last back, four times, as fast as END_REQ allows.
Pipeline run_pipeline(bool concurrent, Ending ending) {
  const sc_time pause(60, SC_NS);
  System system({.router = {.vcs = 4}}, {.concurrent = concurrent});
  system.tiles[6].latency = sc_time(200, SC_NS);
  std::deque<Access> accesses;
  Pipeline result;
  sc_core::sc_event may_request;
  sc_core::sc_event responded;
  const auto forward = [&](Payload& payload, tlm::tlm_phase phase, sc_time delay) {
    system.tiles[0].socket->nb_transport_fw(payload, phase, delay);
  };
  system.tiles[0].on_phase = [&](Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    if (&payload == &accesses.back()) may_request.notify(delay);
    if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
    result.responses.push_back(sc_time_stamp());
    responded.notify();
    if (ending == Ending::kLater) {
      sc_core::sc_spawn([&] { forward(payload, tlm::END_RESP, pause); });
      return tlm::TLM_ACCEPTED;
    }
    delay += pause;
    if (ending == Ending::kCompleted) return tlm::TLM_COMPLETED;
    phase = tlm::END_RESP;
    return tlm::TLM_UPDATED;
  };
  system.run({[&] {
    for (std::uint8_t index = 0; index < 8; ++index) {
      index % 2 == 0 ? accesses.emplace_back(tlm::TLM_WRITE_COMMAND, 6, 0, Bytes(64, index + 1))
                     : accesses.emplace_back(tlm::TLM_READ_COMMAND, 6, 63, Bytes(1));
      forward(accesses.back().managed(), tlm::BEGIN_REQ, sc_time(1, SC_NS));
      result.most_in_flight =
          std::max(result.most_in_flight, accesses.size() - result.responses.size());
      sc_core::wait(may_request);
    }
    while (result.responses.size() < 8) sc_core::wait(responded);
    sc_core::wait(2 * pause);
  }});
  for (std::size_t index = 0; index < 8; ++index) {
    EXPECT_EQ(accesses.at(index).data.back(), index / 2 * 2 + 1);
    EXPECT_EQ(accesses.at(index).get_ref_count(), 1);
    if (index != 0) {
      EXPECT_GE(result.responses.at(index) - result.responses.at(index - 1), pause);
    }
  }
  return result;
}

TEST(TlmCalls, AnEarlyEndOfRequestKeepsSeveralInFlight) {
  for (const Ending ending : {Ending::kCompleted, Ending::kUpdated, Ending::kLater}) {
    const Pipeline serial = run_pipeline(false, ending);
    const Pipeline concurrent = run_pipeline(true, ending);
    EXPECT_EQ(serial.most_in_flight, 1);
    EXPECT_EQ(concurrent.most_in_flight, 8);
    EXPECT_LT(2 * concurrent.responses.back(), serial.responses.back());
  }
}

TEST(TlmCalls, ConcurrentCallsOfOneNodeStartInTheirOrder) {
  for (const bool concurrent : {false, true}) {
    System system({.router = {.vcs = 4}}, {.concurrent = concurrent});
    std::vector<std::uint64_t> from_node_0;
    system.tiles[6].on_call = [&](Payload& payload) {
      if (payload.get_address() % 7 == 0) from_node_0.push_back(payload.get_address());
    };
    std::vector<std::function<void()>> threads;
    for (unsigned index = 0; index < 70; ++index) {
      threads.emplace_back([&, index] {
        system.transport(index % 7, {tlm::TLM_WRITE_COMMAND, 6, index, Bytes(1 + index % 2 * 40)},
                         sc_time(index, SC_NS));
      });
    }
    system.run(threads);
    // The network itself lets short requests overtake long ones.
    EXPECT_EQ(std::ranges::is_sorted(from_node_0), concurrent);
  }
}

}  // namespace
}  // namespace flitcube
