// The fabric inside your own sc_main: a 32-bit processor on node 0 writes to a 64-bit memory on
// node 7 and reads the bytes back, on a clock and a time resolution of your choice.

#include <flitcube/flitcube.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <string>

using namespace sc_core;

constexpr std::uint32_t kMemoryBase = 0x8000'0000;

struct Memory : sc_module {
  tlm_utils::simple_target_socket<Memory, 64> socket{"socket"};
  std::array<unsigned char, 256> bytes{};

  SC_CTOR(Memory) { socket.register_b_transport(this, &Memory::b_transport); }

  void b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() + length > bytes.size()) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    unsigned char* place = bytes.data() + payload.get_address();
    if (payload.is_write()) std::copy_n(payload.get_data_ptr(), length, place);
    if (payload.is_read()) std::copy_n(place, length, payload.get_data_ptr());
    delay += sc_time(10, SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

struct Processor : sc_module {
  tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
  std::string written = "there and back again";
  std::string read = std::string(written.size(), '?');

  SC_CTOR(Processor) { SC_THREAD(run); }

  void run() {
    access(tlm::TLM_WRITE_COMMAND, written);
    access(tlm::TLM_READ_COMMAND, read);
    sc_pause();
  }

  void access(tlm::tlm_command command, std::string& data) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(kMemoryBase + 0x40);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(data.data()));
    payload.set_data_length(data.size());
    payload.set_streaming_width(data.size());
    sc_time delay = SC_ZERO_TIME;
    socket->b_transport(payload, delay);
    std::cout << sc_time_stamp() << ": " << payload.get_response_string() << ", " << data << '\n';
  }
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
  sc_set_time_resolution(10, SC_FS);
  sc_clock clock("clock", sc_time(1.25, SC_NS));

  const auto cube = flitcube::make_topology("cube:3");
  const flitcube::TlmOptions options{
      .address_map = {{.base = kMemoryBase, .size = 256, .node = 7}}};
  flitcube::TlmFabric network("network", *cube, {.router = {.flit_bytes = 8}}, options);
  Processor processor("processor");
  Memory memory("memory");
  network.clk_i(clock);
  processor.socket(network.target_socket[0]);
  network.add_initiator_socket<64>(7)(memory.socket);

  sc_start();
  std::cout << network.fabric().counters().flit_hops << " flit-hops\n";
  return processor.read == processor.written ? 0 : 1;
}
