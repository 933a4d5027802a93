#include "models/tlm/tlm_fabric.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>

#include "models/tlm/courier.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

using Bytes = Courier::Bytes;

// Opens a request, before the data of a write.
struct RequestHead {
  std::uint32_t address;
  std::uint32_t length : 31;
  std::uint32_t is_write : 1;
};

Bytes request_of(const tlm::tlm_generic_payload& payload) {
  const RequestHead head = {static_cast<std::uint32_t>(payload.get_address()),
                            payload.get_data_length(), payload.is_write()};
  Bytes request(sizeof head + (head.is_write ? head.length : 0));
  std::memcpy(request.data(), &head, sizeof head);
  std::copy_n(payload.get_data_ptr(), request.size() - sizeof head, request.begin() + sizeof head);
  return request;
}

// A reply is the data of a read, then one byte of status.
void take_reply(const Bytes& reply, tlm::tlm_generic_payload& payload) {
  std::copy(reply.begin(), reply.end() - 1, payload.get_data_ptr());
  payload.set_response_status(
      static_cast<tlm::tlm_response_status>(static_cast<std::int8_t>(reply.back())));
}

const Config& on_fast_engine(const Config& config) {
  if (config.engine == Engine::kFast) return config;
  throw InputError("TlmFabric needs the fast engine: the others run a SystemC kernel of their own");
}

}  // namespace

class TlmFabric::Bridge {
 public:
  Bridge(TlmFabric& module, const Topology& topology, const Config& config)
      : module_(module), fabric_(topology, config), inboxes_(topology.endpoint_count()) {}

  const Fabric& fabric() const { return fabric_; }

  void b_transport(int source, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_response_status(check(payload));
    if (payload.is_response_error() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;
    sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));

    const auto call = std::make_shared<Call>();
    call->source = source;
    const auto target = static_cast<NodeId>(target_of(payload));
    post({call->source, target, request_of(payload), [this, call, target](Bytes request) {
            call->request = std::move(request);
            inboxes_[target].calls.push_back(call);
            inboxes_[target].filled.notify();
          }});
    sc_core::wait(call->replied);
    take_reply(call->reply, payload);
  }

  unsigned transport_dbg(int /*source*/, tlm::tlm_generic_payload& payload) {
    const std::uint64_t target = target_of(payload);
    if (!is_served(target)) return 0;
    const std::uint64_t whole_address = payload.get_address();
    payload.set_address(static_cast<std::uint32_t>(whole_address));
    const unsigned bytes = module_.initiator_socket[target]->transport_dbg(payload);
    payload.set_address(whole_address);
    return bytes;
  }

  bool is_served(std::uint64_t node) const {
    return node < inboxes_.size() && module_.initiator_socket[node].size() != 0;
  }

  // The thread of one node: it serves requests one at a time, in the order of their arrival.
  void serve(NodeId node) {
    Inbox& inbox = inboxes_[node];
    while (true) {
      while (inbox.calls.empty()) sc_core::wait(inbox.filled);
      const std::shared_ptr<Call> call = std::move(inbox.calls.front());
      inbox.calls.pop_front();
      post({node, call->source, execute(node, call->request), [call](Bytes reply) {
              call->reply = std::move(reply);
              call->replied.notify();
            }});
    }
  }

  // What is posted at the very time of an edge waits for the next, so that the order in which
  // SystemC runs processes changes no cycle count.
  void step() {
    while (!posted_.empty() && posted_.front().time < sc_core::sc_time_stamp()) {
      courier_.send(std::move(posted_.front().message));
      posted_.pop_front();
    }
    const Cycle next = fabric_.now() + 1;
    fabric_.wake_at(next, clock_keeper_);
    if (fabric_.run(next) == RunEnd::kFailed) {
      SC_REPORT_ERROR("flitcube", fabric_.errors().front().c_str());
    }
  }

 private:
  // One transaction, shared by its two ends so that either may be killed.
  struct Call {
    NodeId source = 0;
    Bytes request;
    Bytes reply;
    sc_core::sc_event replied;
  };
  struct Inbox {
    std::deque<std::shared_ptr<Call>> calls;
    sc_core::sc_event filled;
  };
  struct Posted {
    sc_core::sc_time time;
    Courier::Message message;
  };

  static std::uint64_t target_of(const tlm::tlm_generic_payload& payload) {
    return payload.get_address() >> 32;
  }

  tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload) const {
    const unsigned length = payload.get_data_length();
    if (!is_served(target_of(payload))) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    // Many models leave the streaming width at 0 when they do not stream.
    const bool streams =
        payload.get_streaming_width() != 0 && payload.get_streaming_width() < length;
    if (streams || length > kMaxImageBytes - sizeof(RequestHead)) {
      return tlm::TLM_BURST_ERROR_RESPONSE;
    }
    return tlm::TLM_OK_RESPONSE;
  }

  void post(Courier::Message message) {
    posted_.push_back({sc_core::sc_time_stamp(), std::move(message)});
  }

  // Plays the bytes that arrived to the node's own target, and returns the reply.
  Bytes execute(NodeId node, Bytes& request) {
    RequestHead head{};
    std::memcpy(&head, request.data(), sizeof head);
    Bytes reply(head.is_write ? 0 : head.length);
    tlm::tlm_generic_payload payload;
    payload.set_command(head.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(head.address);
    payload.set_data_ptr(head.is_write ? request.data() + sizeof head : reply.data());
    payload.set_data_length(head.length);
    payload.set_streaming_width(head.length);

    sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
    module_.initiator_socket[node]->b_transport(payload, delay);
    sc_core::wait(delay);
    if (payload.is_response_error()) reply.clear();
    reply.push_back(static_cast<std::uint8_t>(payload.get_response_status()));
    return reply;
  }

  TlmFabric& module_;
  Fabric fabric_;
  Courier courier_{fabric_};
  // Always due to be woken, so that the fabric counts idle cycles too.
  Workload clock_keeper_;
  std::deque<Posted> posted_;
  std::vector<Inbox> inboxes_;
};

TlmFabric::TlmFabric(const sc_core::sc_module_name& module_name, const Topology& topology,
                     const Config& config)
    : sc_module(module_name),
      target_socket("target_socket", topology.endpoint_count()),
      initiator_socket("initiator_socket", topology.endpoint_count()),
      bridge_(std::make_unique<Bridge>(*this, topology, on_fast_engine(config))) {
  for (int node = 0; node < static_cast<int>(target_socket.size()); ++node) {
    auto& socket = target_socket[node];
    socket.register_b_transport(bridge_.get(), &Bridge::b_transport, node);
    socket.register_transport_dbg(bridge_.get(), &Bridge::transport_dbg, node);
  }
  SC_METHOD(on_clock);
  sensitive << clk_i.pos();
  dont_initialize();
}

TlmFabric::~TlmFabric() = default;

const Fabric& TlmFabric::fabric() const { return bridge_->fabric(); }

void TlmFabric::on_clock() { bridge_->step(); }

void TlmFabric::end_of_elaboration() {
  for (NodeId node = 0; node < initiator_socket.size(); ++node) {
    if (bridge_->is_served(node)) sc_core::sc_spawn([this, node] { bridge_->serve(node); });
  }
}

}  // namespace flitcube
