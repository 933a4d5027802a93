#include "models/node/node_registers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

constexpr std::size_t kMostHeaderBytes = 1024;

[[noreturn]] void refuse_register(unsigned number, const char* access) {
  static constexpr std::array kNames{
#define FLITCUBE_REGISTER(name, access, meaning) #name,
#include "sw/firmware/registers.inc"
#undef FLITCUBE_REGISTER
  };
  throw InputError(
      number < kNames.size()
          ? fmt::format("the register {} cannot be {}", kNames[number], access)
          : fmt::format("there is no register at {:#010x}", FLITCUBE_REGISTERS_START + 4 * number));
}

}  // namespace

bool NodeRegisters::is_timed(unsigned number) const {
  return number == FLITCUBE_EVENT || number == FLITCUBE_SEND || number == FLITCUBE_RECEIVE ||
         number == FLITCUBE_COPY || number == FLITCUBE_TIMER || number == FLITCUBE_DONE ||
         number == FLITCUBE_TRACK || number == FLITCUBE_DIRTY;
}

std::uint32_t NodeRegisters::read_register(unsigned number, Cycle cycle) {
  switch (number) {
    case FLITCUBE_NODE:
      return hal_.node();
    case FLITCUBE_NODES:
      return hal_.node_count();
    case FLITCUBE_ROLE:
      return static_cast<std::uint32_t>(role_);
    case FLITCUBE_MEMORY_BYTES:
      return hal_.memory().size();
    case FLITCUBE_FORMAT:
      return hal_.format().code();
    case FLITCUBE_CLOCK_LOW:
      clock_high_ = cycle >> 32;
      return static_cast<std::uint32_t>(cycle);
    case FLITCUBE_CLOCK_HIGH:
      return clock_high_;
    case FLITCUBE_EVENT:
      return take_event();
    case FLITCUBE_EVENT_AT:
      return taken_.at;
    case FLITCUBE_EVENT_BYTES:
      return taken_.bytes;
    case FLITCUBE_EVENT_SOURCE:
      return taken_.source;
    case FLITCUBE_DIRTY:
      return hal_.take_dirty_pages(dirty_word_);
    case FLITCUBE_ROUTE_HOP: {
      if (route_.empty()) return FLITCUBE_END_OF_ROUTE;
      const Hop hop = route_.back();
      route_.pop_back();
      return hop.port | static_cast<std::uint32_t>(hop.vc_class) << 8;
    }
    default:
      refuse_register(number, "read");
  }
}

void NodeRegisters::write_register(unsigned number, std::uint32_t value) {
  switch (number) {
    case FLITCUBE_FROM:
      from_ = value;
      break;
    case FLITCUBE_TO:
      to_ = value;
      break;
    case FLITCUBE_BYTES:
      bytes_ = value;
      break;
    case FLITCUBE_DELAY_LOW:
      delay_ = value;
      break;
    case FLITCUBE_DELAY_HIGH:
      delay_ = Cycle{value} << 32 | static_cast<std::uint32_t>(delay_);
      break;
    case FLITCUBE_HEADER:
      if (header_.size() == kMostHeaderBytes) {
        throw InputError(fmt::format("a header has at most {} bytes", kMostHeaderBytes));
      }
      for (unsigned shift = 0; shift < 32; shift += 8) header_.push_back(value >> shift);
      break;
    case FLITCUBE_SEND:
      return send(value);
    case FLITCUBE_RECEIVE:
      return hal_.receive_into(to_, bytes_);
    case FLITCUBE_COPY:
      return copy();
    case FLITCUBE_TIMER:
      return set_timer(value != 0);
    case FLITCUBE_DONE:
      return hal_.signal_done();
    case FLITCUBE_TRACK:
      return hal_.track_writes(bytes_, value);
    case FLITCUBE_DIRTY_WORD:
      dirty_word_ = value;
      break;
    case FLITCUBE_ROUTE_TO: {
      const FirmwareRoute route = hal_.route_to(value);
      return route_.assign(std::reverse_iterator(route.end()),
                           std::reverse_iterator(route.begin()));
    }
    default:
      refuse_register(number, "written");
  }
}

std::uint32_t NodeRegisters::take_event() {
  taken_ = events_.take(hal_.read_clock());
  if (!taken_.command.empty()) std::ranges::copy(taken_.command, &hal_.memory()[taken_.at]);
  on_take_(taken_);
  return taken_.kind;
}

void NodeRegisters::send(std::uint32_t value) {
  const std::size_t bytes = value % FLITCUBE_MAY_OVERTAKE;
  if (bytes > header_.size()) {
    throw InputError(fmt::format("a send has {} bytes of header, but HEADER was given {}", bytes,
                                 header_.size()));
  }
  hal_.send({std::span(header_).first(bytes), from_, bytes_, to_, delay_,
             (value & FLITCUBE_MAY_OVERTAKE) != 0});
  header_.clear();
}

// The hardware copies upwards.
void NodeRegisters::copy() {
  if (to_ > from_ && to_ - from_ < bytes_) {
    throw InputError("a copy must not overwrite bytes that it has yet to read");
  }
  hal_.copy(to_, from_, bytes_);
}

// An earlier setting must not ring later, though it has run out.
void NodeRegisters::set_timer(bool starts) {
  events_.drop_timer();
  starts ? hal_.start_timer(delay_) : hal_.stop_timer();
}

}  // namespace flitcube
