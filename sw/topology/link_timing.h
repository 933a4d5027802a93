#pragma once

namespace flitcube {

inline constexpr unsigned kMaxWireCycles = 1000;
inline constexpr unsigned kMaxCyclesPerFlit = 255;

// The `link.*` settings. As it stands, a bare wire.
struct LinkConfig {
  unsigned cycles = 1;
  unsigned credit_delay = 0;
};

// One direction of a link, as the settings and the link's own traits make it.
struct LinkTiming {
  LinkConfig wire;
  unsigned cycles_per_flit = 1;

  // Until a flit that finds the link idle has arrived whole.
  unsigned flit_cycles() const { return wire.cycles + cycles_per_flit - 1; }
};

}  // namespace flitcube
