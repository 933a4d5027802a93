#include "models/tlm/bridge.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

namespace flitcube {

TlmBridge::TlmBridge(const Topology& topology, const Config& config, const TlmOptions& options)
    : map_(options.address_map, topology.endpoint_count()),
      targets_(topology.endpoint_count(), options,
               [this](const std::shared_ptr<Call>& call) { post_reply(call); }),
      fabric_(topology, config, options.fabric) {}

void TlmBridge::transport(NodeId source, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay,
                          const std::function<void()>& on_left) {
  const std::optional<AddressMap::Place> place = served_place(payload.get_address());
  if (!place || addresses_of(payload) > place->room) {
    return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  const tlm::tlm_response_status status = check_attributes(payload);
  const bool says_nothing =
      payload.get_command() == tlm::TLM_IGNORE_COMMAND && !has_extensions(payload);
  if (status != tlm::TLM_OK_RESPONSE || says_nothing) return payload.set_response_status(status);
  sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));

  const auto call = std::make_shared<Call>(source, place->node, payload);
  // Also if this thread is killed or reset.
  const std::unique_ptr<Call, void (*)(Call*)> leaving(call.get(),
                                                       [](Call* it) { it->leave_initiator(); });
  post_request(call, place->local);
  if (on_left) {
    while (!call->has_left) sc_core::wait(call->progressed);
    on_left();
  }
  while (call->reply.empty()) sc_core::wait(call->progressed);
  call->read_reply();
}

unsigned TlmBridge::transport_dbg(tlm::tlm_generic_payload& payload) {
  const std::uint64_t address = payload.get_address();
  const unsigned length = payload.get_data_length();
  const std::optional<AddressMap::Place> place = served_place(address);
  if (!place) return 0;
  payload.set_address(place->local);
  payload.set_data_length(static_cast<unsigned>(std::min<std::uint64_t>(length, place->room)));
  const unsigned bytes = (*targets_.port(place->node))->transport_dbg(payload);
  payload.set_address(address);
  payload.set_data_length(length);
  return bytes;
}

// What is posted at the very time of an edge waits for the next, so that the order in which
// SystemC runs processes changes no cycle count.
void TlmBridge::step() {
  if (has_failed_) return;
  while (!posted_.empty() && posted_.front().time < sc_core::sc_time_stamp()) {
    courier_.send(std::move(posted_.front().message));
    posted_.pop_front();
  }
  const Cycle next = fabric_.now() + 1;
  if (fabric_.packets_in_flight() == 0) fabric_.wake_at(next, clock_keeper_);
  const RunEnd end = fabric_.run(next);
  std::string fault = end == RunEnd::kFailed ? fabric_.errors().front() : courier_.fault();
  if (end == RunEnd::kStuck) {
    fault = fmt::format("the network is stuck in cycle {}; packets that never arrive: {}",
                        fabric_.now(), fabric_.packets_in_flight());
  }
  if (fault.empty()) return targets_.on_cycle(fabric_.packets_in_flight() == 0);
  has_failed_ = true;
  SC_REPORT_ERROR("flitcube", fault.c_str());
}

std::optional<AddressMap::Place> TlmBridge::served_place(std::uint64_t address) const {
  const std::optional<AddressMap::Place> place = map_.find(address);
  return place && targets_.port(place->node) != nullptr ? place : std::nullopt;
}

void TlmBridge::post_request(const std::shared_ptr<Call>& call, std::uint32_t local_address) {
  targets_.expect(call);
  const auto on_arrival = [this, call](Courier::Bytes request) {
    call->request = std::move(request);
    targets_.on_request(call);
  };
  const auto on_left = [call] {
    call->has_left = true;
    call->progressed.notify();
  };
  posted_.push_back(
      {sc_core::sc_time_stamp(),
       {call->source, call->target, call->write_request(local_address), on_arrival, on_left}});
}

void TlmBridge::post_reply(const std::shared_ptr<Call>& call) {
  const auto on_arrival = [call](Courier::Bytes reply) {
    call->reply = std::move(reply);
    call->progressed.notify();
  };
  posted_.push_back(
      {sc_core::sc_time_stamp(), {call->target, call->source, call->write_reply(), on_arrival}});
}

}  // namespace flitcube
