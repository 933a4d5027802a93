#pragma once

#include <bit>
#include <optional>

#include "models/fabric/observations.h"
#include "models/router/fifo.h"
#include "models/router/header_decoder.h"
#include "models/router/wires.h"

namespace flitcube {

// Follows one input buffer from the router's pins alone: flits enter with `valid` and leave with a
// credit, and the head says where they go. So it serves the RTL as it does the model.
class BufferMonitor {
 public:
  struct Entry {
    // That of an adaptive packet shows only when its flits do. Its waits count at its last resort.
    Hop output;
    bool spent = false;
    bool tail = false;
    Account account = 0;
  };

  std::size_t flits() const { return entries_.size(); }
  // Of the flit at the front.
  Account account() const { return entries_.empty() ? 0 : entries_.front().account; }
  bool awaits_head() const { return !arriving_; }

  void on_flit(const HeaderDecoder& decoder, unsigned input, const FlitWires& flit,
               Account account) {
    Entry entry{.output = arriving_.value_or(Hop{}), .tail = flit.tail, .account = account};
    if (const std::uint64_t ports = arriving_ ? 0 : decoder.adaptive_ports(input, flit.data[0])) {
      const int last_resort = std::countr_zero(ports & decoder.reachable(input));
      entry.output = {static_cast<Port>(last_resort), VcClass::kAdaptive};
    } else if (!arriving_) {
      entry.output = decoder.output(input, flit.data[0]);
      entry.spent = decoder.is_spent(input, flit.data[0], flit.tail);
    }
    entries_.push_back(entry);
    arriving_ = flit.tail ? std::nullopt : std::optional(entry.output);
  }

  // The flit that has left. The buffer must not be empty.
  Entry on_credit() {
    const Entry entry = entries_.front();
    entries_.pop_front();
    return entry;
  }

  // The output that the buffer's packet holds or waits for, if there is a packet.
  std::optional<Hop> wanted() const {
    return entries_.empty() ? arriving_ : entries_.front().output;
  }

 private:
  Fifo<Entry> entries_;
  std::optional<Hop> arriving_;
};

}  // namespace flitcube
