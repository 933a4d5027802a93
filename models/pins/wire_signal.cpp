#include "models/pins/wire_signal.h"

#include "sw/base/fetch_early.h"

namespace flitcube {

template <typename Wires>
void WireBundle::update(std::vector<WireSignal<Wires>*>& posted) {
  // A large fabric outgrows the cache, so signals and then their wires are asked for early.
  constexpr std::size_t kLead = 8;
  const std::uint64_t stamp = simcontext()->change_stamp();
  for (std::size_t next = 0; next < posted.size(); ++next) {
    if (next + 2 * kLead < posted.size()) {
      fetch_early(&posted[next + 2 * kLead]->driven_);
      fetch_early(&posted[next + 2 * kLead]->changed_);
      fetch_early(posted[next + kLead]->driven_);
      fetch_early(posted[next + kLead]->reader_.wires);
    }
    WireSignal<Wires>& signal = *posted[next];
    const WireEnd<Wires>& reader = signal.reader_;
    if (are_same(*signal.driven_, *reader.wires)) continue;
    if (const bool live = is_live(*signal.driven_);
        live != is_live(*reader.wires) && reader.live != nullptr) {
      reader.live->toggle(reader.channel);
      reader.awake->insert(reader.module);
    }
    copy(*signal.driven_, *reader.wires);
    signal.change_stamp_ = stamp;
    if (signal.changed_) signal.changed_->notify(sc_core::SC_ZERO_TIME);
  }
  posted.clear();
}

[[gnu::flatten]] void WireBundle::update() {
  update(flits_);
  update(credits_);
}

}  // namespace flitcube
