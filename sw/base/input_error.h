#pragma once

#include <stdexcept>

namespace flitcube {

// Something that the user can put right. The message names the cause; the exit status is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace flitcube
