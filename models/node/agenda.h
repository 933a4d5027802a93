#pragma once

#include <functional>
#include <map>
#include <utility>

#include "models/fabric/fabric.h"

namespace flitcube {

// Actions that wait for their cycles. Those that are left are cancelled with it.
class Agenda final : private Workload {
 public:
  // Keys sort as the fabric's calls come.
  using Key = std::pair<Cycle, AlarmId>;

  explicit Agenda(Fabric& fabric) : fabric_(fabric) {}
  Agenda(const Agenda&) = delete;
  ~Agenda() override {
    for (const auto& [key, action] : actions_) fabric_.cancel_alarm(key.second);
  }

  Key after(Cycle delay, std::function<void()> action) {
    const Cycle cycle = fabric_.now() + delay;
    const Key key{cycle, fabric_.set_alarm(cycle, *this)};
    actions_.emplace(key, std::move(action));
    return key;
  }

  void cancel(Key key) {
    actions_.erase(key);
    fabric_.cancel_alarm(key.second);
  }

 private:
  void on_wake(Cycle /*now*/) override { actions_.extract(actions_.begin()).mapped()(); }

  Fabric& fabric_;
  std::map<Key, std::function<void()>> actions_;
};

}  // namespace flitcube
