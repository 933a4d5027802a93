#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <systemc>

#include "models/monitor/index_set.h"
#include "models/pins/wires.h"
#include "models/router/live_wires.h"

namespace flitcube {

// These look at the first `words` of a flit's data alone, since the others are always zero.
inline bool are_same(const FlitWires& one, const FlitWires& other, unsigned words) {
  for (unsigned word = 0; word < words; ++word) {
    if (one.data[word] != other.data[word]) return false;
  }
  return one.valid == other.valid && one.tag == other.tag && one.tail == other.tail &&
         one.vc == other.vc && one.length == other.length;
}

inline void copy_wires(const FlitWires& from, FlitWires& to, unsigned words) {
  constexpr std::size_t kToSecondWord = offsetof(FlitWires, data) + sizeof(std::uint64_t);
  std::memcpy(static_cast<void*>(&to), &from, kToSecondWord);
  for (unsigned word = 1; word < words; ++word) to.data[word] = from.data[word];
}

inline bool are_same(const CreditWires& one, const CreditWires& other, unsigned /*words*/) {
  return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other);
}

inline void copy_wires(const CreditWires& from, CreditWires& to, unsigned /*words*/) { to = from; }

// Where a signal tells one of its modules that it is live.
struct WireEnd {
  ChannelSet* live = nullptr;
  IndexSet* awake = nullptr;
  unsigned channel = 0;
  unsigned module = 0;

  void tell(bool is_now_live) const {
    if (live == nullptr) return;
    if (!is_now_live) return live->erase(channel);
    live->insert(channel);
    awake->insert(module);
  }
};

// An sc_signal that also keeps the modules at its ends informed of whether it is live, and wakes
// them when it becomes so. The driver is told of what it has written, and the reader of what it
// reads.
template <typename Wires>
class WireSignal final : public sc_core::sc_signal<Wires> {
 public:
  WireSignal(unsigned data_words, WireEnd driver, WireEnd reader)
      : data_words_(data_words), driver_(driver), reader_(reader) {}

  void write(const Wires& wires) override {
    if (are_same(wires, this->m_new_val, data_words_)) return;
    if (is_live(wires) != is_live(this->m_new_val)) driver_.tell(is_live(wires));
    copy_wires(wires, this->m_new_val, data_words_);
    this->request_update();
  }

  void read_into(Wires& wires) const { copy_wires(this->m_cur_val, wires, data_words_); }
  void clear(Wires& wires) const { copy_wires(kSilent, wires, data_words_); }
  // What it will show once this delta cycle's writes have taken effect.
  const Wires& driven() const { return this->m_new_val; }

 private:
  static constexpr Wires kSilent{};

  [[gnu::flatten]] void update() override {
    if (are_same(this->m_new_val, this->m_cur_val, data_words_)) return;
    if (is_live(this->m_new_val) != is_live(this->m_cur_val))
      reader_.tell(is_live(this->m_new_val));
    copy_wires(this->m_new_val, this->m_cur_val, data_words_);
    sc_core::sc_signal_channel::do_update();
  }

  unsigned data_words_;
  WireEnd driver_;
  WireEnd reader_;
};

}  // namespace flitcube
