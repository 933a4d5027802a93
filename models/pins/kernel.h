#pragma once

#include <systemc>
#include <utility>

namespace flitcube {

// A SystemC kernel of its own. SystemC elaborates once a kernel, and keeps the current one in a
// global. So this lets a process run many fabrics, one after another or in turns, though only from
// one thread.
class Kernel {
 public:
  // Makes the kernel current for as long as it lives.
  class Scope {
   public:
    explicit Scope(const Kernel& kernel)
        : outer_(std::exchange(sc_core::sc_curr_simcontext, kernel.context_)) {}
    Scope(const Scope&) = delete;
    ~Scope() { sc_core::sc_curr_simcontext = outer_; }

   private:
    sc_core::sc_simcontext* outer_;
  };

  Kernel() {
    const Scope scope(*this);
    context_ = new sc_core::sc_simcontext;
  }
  Kernel(const Kernel&) = delete;
  ~Kernel() {
    const Scope scope(*this);
    delete context_;
  }

 private:
  sc_core::sc_simcontext* context_ = nullptr;
};

}  // namespace flitcube
