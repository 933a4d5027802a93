#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <systemc>
#include <tlm>
#include <tuple>
#include <vector>

namespace flitcube {

// The rules of the TLM-2.0 base protocol, for the calls that pass one pair of sockets.
class BaseProtocol {
 public:
  using Payload = tlm::tlm_generic_payload;

  explicit BaseProtocol(std::vector<std::string>& broken) : broken_(broken) {}

  void on_call(Payload& payload, const sc_core::sc_time& delay) {
    require(!open_.contains(&payload), "a payload is in one transaction at a time");
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE,
            "a request has no status");
    require(payload.get_data_ptr() != nullptr && payload.get_data_length() != 0 &&
                payload.get_streaming_width() != 0,
            "a request has data and a streaming width");
    require(payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() != 0,
            "byte enables have a length");
    open_[&payload] = {attributes_of(payload), fixed_bytes_of(payload), tlm::BEGIN_REQ,
                       sc_core::sc_time_stamp() + delay};
  }

  void on_return(Payload& payload, const sc_core::sc_time& delay) {
    on_response(payload, delay);
    open_.erase(&payload);
  }

  // A phase that a call or its return gives.
  void on_phase(Payload& payload, tlm::tlm_phase phase, const sc_core::sc_time& delay,
                bool is_from_initiator) {
    require(is_from_initiator == (phase == tlm::BEGIN_REQ || phase == tlm::END_RESP),
            "each phase comes from its own side");
    require(payload.has_mm() && payload.get_ref_count() > 0, "a payload in a phase is acquired");
    if (phase == tlm::BEGIN_REQ) {
      require(!is_any_in(tlm::BEGIN_REQ), "a request waits for the last END_REQ");
      return on_call(payload, delay);
    }
    if (!require(open_.contains(&payload), "a transaction starts with BEGIN_REQ")) return;
    Open& open = open_[&payload];
    require(phase == tlm::END_RESP ? open.phase == tlm::BEGIN_RESP : phase > open.phase,
            "phases come in their order");
    if (phase == tlm::BEGIN_RESP) {
      require(!is_any_in(tlm::BEGIN_RESP), "a response waits for the last END_RESP");
    }
    phase == tlm::END_REQ ? advance(open, delay) : on_response(payload, delay);
    open.phase = phase;
    if (phase == tlm::END_RESP) open_.erase(&payload);
  }

  template <typename Transport>
  tlm::tlm_sync_enum pass(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay,
                          bool is_from_initiator, const Transport& transport) {
    on_phase(payload, phase, delay, is_from_initiator);
    const std::tuple before(unsigned{phase}, delay);
    const tlm::tlm_sync_enum answer = transport();
    if (answer == tlm::TLM_ACCEPTED) {
      require(before == std::tuple(unsigned{phase}, delay), "TLM_ACCEPTED changes nothing");
    } else if (answer == tlm::TLM_UPDATED) {
      on_phase(payload, phase, delay, !is_from_initiator);
    } else if (open_.contains(&payload)) {
      on_return(payload, delay);
    }
    return answer;
  }

 private:
  using Attributes = std::vector<std::uintptr_t>;

  struct Open {
    Attributes attributes;
    std::vector<unsigned char> fixed_bytes;
    tlm::tlm_phase phase;
    sc_core::sc_time time;
  };

  static Attributes attributes_of(const Payload& payload) {
    return {payload.get_command(),
            payload.get_data_length(),
            payload.get_streaming_width(),
            payload.get_byte_enable_length(),
            reinterpret_cast<std::uintptr_t>(payload.get_data_ptr()),
            reinterpret_cast<std::uintptr_t>(payload.get_byte_enable_ptr())};
  }

  // All data but what a read has enabled.
  static std::vector<unsigned char> fixed_bytes_of(const Payload& payload) {
    const unsigned enables = payload.get_byte_enable_ptr() ? payload.get_byte_enable_length() : 0;
    std::vector<unsigned char> bytes;
    for (unsigned byte = 0; byte < payload.get_data_length(); ++byte) {
      const bool is_enabled = enables == 0 || payload.get_byte_enable_ptr()[byte % enables] != 0;
      if (!payload.is_read() || !is_enabled) bytes.push_back(payload.get_data_ptr()[byte]);
    }
    return bytes;
  }

  void on_response(Payload& payload, const sc_core::sc_time& delay) {
    Open& open = open_[&payload];
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE,
            "a response has a status");
    require(open.attributes == attributes_of(payload), "attributes stay as they were");
    require(open.fixed_bytes == fixed_bytes_of(payload), "only enabled bytes of a read change");
    advance(open, delay);
  }

  void advance(Open& open, const sc_core::sc_time& delay) {
    const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
    require(std::exchange(open.time, time) <= time, "time does not run backwards");
  }

  bool is_any_in(tlm::tlm_phase phase) const {
    return std::ranges::any_of(open_, [&](const auto& one) { return one.second.phase == phase; });
  }

  bool require(bool holds, const char* rule) {
    if (!holds) broken_.emplace_back(rule);
    return holds;
  }

  std::vector<std::string>& broken_;
  std::map<const Payload*, Open> open_;
};

// Joins two sockets, and holds both to the rules.
template <unsigned Bits>
class CheckedBinding final : public sc_core::sc_module,
                             public tlm::tlm_fw_transport_if<>,
                             public tlm::tlm_bw_transport_if<> {
 public:
  using Payload = tlm::tlm_generic_payload;

  CheckedBinding(const sc_core::sc_module_name& module_name, std::vector<std::string>& broken)
      : sc_module(module_name), rules_(broken) {
    in.bind(*this);
    out.bind(*this);
  }

  void b_transport(Payload& payload, sc_core::sc_time& delay) override {
    rules_.on_call(payload, delay);
    out->b_transport(payload, delay);
    rules_.on_return(payload, delay);
  }
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    return rules_.pass(payload, phase, delay, true,
                       [&] { return out->nb_transport_fw(payload, phase, delay); });
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    return rules_.pass(payload, phase, delay, false,
                       [&] { return in->nb_transport_bw(payload, phase, delay); });
  }
  unsigned transport_dbg(Payload& payload) override { return out->transport_dbg(payload); }
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
    return out->get_direct_mem_ptr(payload, dmi);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    in->invalidate_direct_mem_ptr(first, last);
  }

  tlm::tlm_target_socket<Bits> in{"in"};
  tlm::tlm_initiator_socket<Bits> out{"out"};

 private:
  BaseProtocol rules_;
};

}  // namespace flitcube
