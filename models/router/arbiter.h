#pragma once

#include <memory>
#include <span>

#include "models/config/config.h"

namespace flitcube {

// Grants one of the requests for an output. Requesters are numbered from 0.
class ArbiterPolicy {
 public:
  virtual ~ArbiterPolicy() = default;

  // One of `requests`, which rise and are at least one. From the present state alone.
  virtual unsigned pick(std::span<const unsigned> requests) const = 0;
  // At the clock edge of each cycle with a grant.
  virtual void commit(std::span<const unsigned> /*requests*/, unsigned /*winner*/) {}
};

// Each is in a file of its own.
#define FLITCUBE_ARBITER(enumerator, name, make) \
  std::unique_ptr<ArbiterPolicy> make(unsigned requesters);
#include "models/config/arbiters.inc"
#undef FLITCUBE_ARBITER

inline std::unique_ptr<ArbiterPolicy> make_arbiter(Arbiter policy, unsigned requesters) {
  switch (policy) {
#define FLITCUBE_ARBITER(enumerator, name, make) \
  case Arbiter::enumerator:                      \
    return make(requesters);
#include "models/config/arbiters.inc"
#undef FLITCUBE_ARBITER
  }
  return nullptr;
}

}  // namespace flitcube
