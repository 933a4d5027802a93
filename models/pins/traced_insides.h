#pragma once

#include <set>
#include <string>

namespace flitcube {

// A router that can tell of the signals inside it, in the text of a VCD file of its own.
class TracedInsides {
 public:
  virtual ~TracedInsides() = default;

  // The first call gives the header, and each later one the values that have changed.
  virtual std::string take_trace() const = 0;
};

// Makes that text a part of a larger file: it keeps the scope `u_router`, gives its variables codes
// that no others have, and leaves the time to the caller.
class InsidesRecorder {
 public:
  // Each recorder of a file needs its own `number`.
  InsidesRecorder(const TracedInsides& router, std::size_t number);

  // Called once, before changes().
  std::string declarations();
  std::string changes() const;

 private:
  const TracedInsides* router_;
  std::string suffix_;
  std::set<std::string, std::less<>> codes_;
};

}  // namespace flitcube
