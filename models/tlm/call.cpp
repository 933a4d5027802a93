#include "models/tlm/call.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace flitcube {
namespace {

// A request is its head, any details with a bit for each byte enable, and the data of a write.
// A reply is the data of a read, and one byte of status.
struct RequestHead {
  std::uint32_t address;
  std::uint32_t length : 30;
  std::uint32_t has_details : 1;
  std::uint32_t is_write : 1;
};

struct RequestDetails {
  std::uint32_t streaming_width;
  std::uint32_t byte_enables : 31;
  std::uint32_t is_ignore : 1;
};

unsigned byte_enables_of(const tlm::tlm_generic_payload& payload) {
  if (payload.get_byte_enable_ptr() == nullptr) return 0;
  return std::min(payload.get_byte_enable_length(), payload.get_data_length());
}

bool needs_details(const tlm::tlm_generic_payload& payload) {
  return byte_enables_of(payload) != 0 || addresses_of(payload) < payload.get_data_length() ||
         payload.get_command() == tlm::TLM_IGNORE_COMMAND;
}

std::size_t bytes_before_data(bool has_details, std::size_t byte_enables) {
  return sizeof(RequestHead) + (has_details ? sizeof(RequestDetails) + (byte_enables + 7) / 8 : 0);
}

constexpr std::size_t kFirstEnableByte = sizeof(RequestHead) + sizeof(RequestDetails);

}  // namespace

unsigned addresses_of(const tlm::tlm_generic_payload& payload) {
  // Many models leave the streaming width at 0 when they do not stream.
  const unsigned width = payload.get_streaming_width();
  return width == 0 ? payload.get_data_length() : std::min(width, payload.get_data_length());
}

bool has_extensions(tlm::tlm_generic_payload& payload) {
  payload.resize_extensions();
  for (unsigned index = 0; index < tlm::max_num_extensions(); ++index) {
    if (payload.get_extension(index) != nullptr) return true;
  }
  return false;
}

tlm::tlm_response_status check_attributes(const tlm::tlm_generic_payload& payload) {
  if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
    return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  }
  const std::size_t bytes = bytes_before_data(needs_details(payload), byte_enables_of(payload)) +
                            payload.get_data_length();
  return bytes > kMaxImageBytes ? tlm::TLM_BURST_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE;
}

Courier::Bytes Call::write_request(std::uint32_t local_address) const {
  const tlm::tlm_generic_payload& payload = *original_;
  const RequestHead head = {local_address, payload.get_data_length(), needs_details(payload),
                            payload.is_write()};
  const RequestDetails details = {addresses_of(payload), byte_enables_of(payload),
                                  payload.get_command() == tlm::TLM_IGNORE_COMMAND};
  Courier::Bytes bytes(bytes_before_data(head.has_details, details.byte_enables));
  std::memcpy(bytes.data(), &head, sizeof head);
  if (head.has_details) std::memcpy(&bytes[sizeof head], &details, sizeof details);
  for (unsigned bit = 0; bit < details.byte_enables; ++bit) {
    if (payload.get_byte_enable_ptr()[bit] == TLM_BYTE_DISABLED) continue;
    bytes[kFirstEnableByte + bit / 8] |= 1U << bit % 8;
  }
  if (head.is_write) {
    bytes.insert(bytes.end(), payload.get_data_ptr(), payload.get_data_ptr() + head.length);
  }
  return bytes;
}

tlm::tlm_generic_payload& Call::read_request() {
  RequestHead head{};
  std::memcpy(&head, request.data(), sizeof head);
  RequestDetails details{.streaming_width = head.length};
  if (head.has_details) std::memcpy(&details, &request[sizeof head], sizeof details);
  for (unsigned bit = 0; bit < details.byte_enables; ++bit) {
    const bool is_enabled = (request[kFirstEnableByte + bit / 8] >> bit % 8 & 1) != 0;
    byte_enables_.push_back(is_enabled ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED);
  }
  read_data_.resize(head.is_write ? 0 : head.length);

  copy_.set_command(head.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  if (details.is_ignore) copy_.set_command(tlm::TLM_IGNORE_COMMAND);
  copy_.set_address(head.address);
  copy_.set_data_ptr(head.is_write ? request.data() + request.size() - head.length
                                   : read_data_.data());
  copy_.set_data_length(head.length);
  copy_.set_streaming_width(details.streaming_width);
  copy_.set_byte_enable_ptr(byte_enables_.empty() ? nullptr : byte_enables_.data());
  copy_.set_byte_enable_length(details.byte_enables);
  if (original_ == nullptr) return copy_;

  original_->resize_extensions();
  for (unsigned index = 0; index < tlm::max_num_extensions(); ++index) {
    copy_.set_extension(index, original_->get_extension(index));
  }
  if (original_->has_mm()) {
    self_ = shared_from_this();
    copy_.set_mm(this);
    copy_.acquire();
  }
  return copy_;
}

Courier::Bytes Call::write_reply() {
  is_answered = true;
  Courier::Bytes bytes;
  if (copy_.is_read() && copy_.is_response_ok()) bytes = read_data_;
  bytes.push_back(static_cast<std::uint8_t>(copy_.get_response_status()));
  if (self_) copy_.release();
  return bytes;
}

void Call::read_reply() {
  tlm::tlm_generic_payload& payload = *original_;
  const unsigned enables = byte_enables_of(payload);
  for (std::size_t byte = 0; byte + 1 < reply.size(); ++byte) {
    if (enables != 0 && payload.get_byte_enable_ptr()[byte % enables] == TLM_BYTE_DISABLED)
      continue;
    payload.get_data_ptr()[byte] = reply[byte];
  }
  payload.set_response_status(
      static_cast<tlm::tlm_response_status>(static_cast<std::int8_t>(reply.back())));

  for (unsigned index = 0; index < tlm::max_num_extensions(); ++index) {
    tlm::tlm_extension_base* const extension = copy_.get_extension(index);
    const bool is_added = extension != nullptr && payload.get_extension(index) == nullptr;
    is_added&& payload.has_mm() ? payload.set_auto_extension(index, extension)
                                : payload.set_extension(index, extension);
  }
}

// A payload frees the extensions that it has when it is destroyed.
void Call::leave_initiator() {
  original_->resize_extensions();
  for (unsigned index = 0; index < tlm::max_num_extensions(); ++index) {
    if (copy_.get_extension(index) != original_->get_extension(index)) continue;
    copy_.set_extension(index, nullptr);
  }
  original_ = nullptr;
}

void Call::free(tlm::tlm_generic_payload* /*payload*/) {
  const std::shared_ptr<Call> last = std::move(self_);
}

}  // namespace flitcube
