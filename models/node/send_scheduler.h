#pragma once

#include <cstdint>
#include <vector>

#include "models/fabric/residents.h"
#include "models/node/agenda.h"
#include "sw/firmware/hal.h"

namespace flitcube {

// Hands the sends of one machine to the DMAs, each once its delay has passed.
class SendScheduler {
 public:
  SendScheduler(Fabric& fabric, Agenda& agenda, Group group, Account account);

  // The delay of one that `is_held` counts from release().
  void add(NodeId node, const Send& send, bool is_held);
  void release();

 private:
  // With its own copy of the header.
  struct Waiting {
    Transfer transfer;
    std::vector<std::uint8_t> header;
    Cycle delay;
  };

  bool is_split(const Send& send) const;
  void launch(Waiting send);

  Fabric& fabric_;
  Agenda& agenda_;
  Group group_;
  Account account_;
  // Beside a send's own: the start-up cost and, with cores, the time that the DMAs allow memory.
  Cycle delay_;
  std::vector<Waiting> held_;
};

}  // namespace flitcube
