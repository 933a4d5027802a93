#pragma once

#include <gmock/gmock.h>
#include <pthread.h>

#include <deque>
#include <functional>
#include <numeric>

#include "models/pins/kernel.h"
#include "models/tlm/tlm_fabric.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/models/tlm/base_protocol.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace flitcube {

using sc_core::SC_NS;
using sc_core::sc_time;
using sc_core::sc_time_stamp;
using Bytes = std::vector<std::uint8_t>;
using Payload = tlm::tlm_generic_payload;

// A processor and a memory.
template <unsigned Bits>
struct Tile : sc_core::sc_module {
  explicit Tile(const sc_core::sc_module_name& module_name) : sc_module(module_name) {
    socket.register_nb_transport_bw(this, &Tile::nb_transport_bw);
    memory_socket.register_b_transport(this, &Tile::b_transport);
    memory_socket.register_transport_dbg(this, &Tile::copy);
  }

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    return on_phase(payload, phase, delay);
  }

  void b_transport(Payload& payload, sc_time& delay) {
    if (on_call) on_call(payload);
    delay += latency;
    payload.set_response_status(copy(payload) != 0 ? tlm::TLM_OK_RESPONSE
                                                   : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  unsigned copy(Payload& payload) {
    const unsigned width = std::min(payload.get_streaming_width(), payload.get_data_length());
    const std::uint8_t* const enables = payload.get_byte_enable_ptr();
    if (payload.get_address() + width > memory.size()) return 0;
    for (unsigned byte = 0; byte < payload.get_data_length(); ++byte) {
      if (enables != nullptr && enables[byte % payload.get_byte_enable_length()] == 0) continue;
      std::uint8_t& place = memory[payload.get_address() + byte % width];
      if (payload.is_write()) place = payload.get_data_ptr()[byte];
      if (payload.is_read()) payload.get_data_ptr()[byte] = place;
    }
    return payload.get_data_length();
  }

  tlm_utils::simple_initiator_socket<Tile, Bits> socket{"socket"};
  tlm_utils::simple_target_socket<Tile, Bits> memory_socket{"memory_socket"};
  Bytes memory = Bytes(4096);
  sc_time latency;
  std::function<void(Payload&)> on_call;
  std::function<tlm::tlm_sync_enum(Payload&, tlm::tlm_phase&, sc_time&)> on_phase;
};

struct Access : Payload, tlm::tlm_mm_interface {
  Access(tlm::tlm_command command, NodeId node, std::uint32_t local, Bytes initial)
      : data(std::move(initial)) {
    set_command(command);
    set_address(TlmFabric::address(node, local));
    set_data_ptr(data.data());
    set_data_length(data.size());
    set_streaming_width(data.size());
  }

  Access& managed() {
    set_mm(this);
    acquire();
    return *this;
  }
  void free(Payload* /*payload*/) override { reset(); }

  Bytes data;
};

// SystemC 3.0.2 crashes when it destroys a kernel that still has threads.
inline const Kernel& lasting_kernel() {
  static auto* const kernels = new std::deque<Kernel>;
  return kernels->emplace_back();
}

// SystemC 2.3.4 leaves ASan believing that a thread's stack is still in use. ASan then keeps its
// marks on the frames that an exception unwinds, and later reports them.
inline void tell_asan_of_main_stack() {
#ifdef __SANITIZE_ADDRESS__
  pthread_attr_t attributes;
  void* bottom = nullptr;
  std::size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, bottom, size);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
}

// A cube with tiles on nodes 0 to 6, and the base protocol checked on every socket.
struct System {
  explicit System(const Config& config = {}, const TlmOptions& options = {}, double period_ns = 1,
                  unsigned dimensions = 3)
      : cube(dimensions),
        clock("clock", period_ns, SC_NS),
        network("network", cube, config, options) {
    network.clk_i(clock);
    for (NodeId node = 0; node < tiles.size(); ++node) {
      join<32>(tiles[node].socket, network.target_socket[node]);
      join<32>(network.initiator_socket[node], tiles[node].memory_socket);
    }
  }
  ~System() {
    tell_asan_of_main_stack();
    EXPECT_THAT(broken_rules, testing::IsEmpty());
  }

  template <unsigned Bits>
  void join(auto& initiator, auto& target) {
    auto binding =
        std::make_unique<CheckedBinding<Bits>>(sc_core::sc_gen_unique_name("check"), broken_rules);
    initiator.bind(binding->in);
    binding->out.bind(target);
    bindings.push_back(std::move(binding));
  }

  // Returns the error that stopped the simulation, if one did.
  std::string try_to_run(const std::vector<std::function<void()>>& threads) {
    std::size_t running = threads.size();
    for (const auto& thread : threads) {
      sc_core::sc_spawn([&] {
        thread();
        if (--running == 0) sc_core::sc_pause();
      });
    }
    try {
      sc_core::sc_start(sc_time(100, sc_core::SC_US));
    } catch (const sc_core::sc_report& report) {
      return report.get_msg();
    }
    return running == 0 ? "" : "it hangs";
  }

  void run(const std::vector<std::function<void()>>& threads) {
    EXPECT_EQ(try_to_run(threads), "");
  }

  Bytes transport(NodeId source, Access&& access, sc_time delay = {}) {
    tiles[source].socket->b_transport(access, delay);
    status = access.get_response_status();
    return access.data;
  }

  Kernel::Scope scope{lasting_kernel()};
  Hypercube cube;
  sc_core::sc_clock clock;
  TlmFabric network;
  sc_core::sc_vector<Tile<32>> tiles{"tiles", 7};
  std::vector<std::string> broken_rules;
  std::vector<std::unique_ptr<sc_core::sc_module>> bindings;
  tlm::tlm_response_status status = tlm::TLM_INCOMPLETE_RESPONSE;
};

inline Bytes counting_from(unsigned first, std::size_t size) {
  Bytes bytes(size);
  std::iota(bytes.begin(), bytes.end(), static_cast<std::uint8_t>(first));
  return bytes;
}

}  // namespace flitcube
