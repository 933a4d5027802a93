#pragma once

#include <gmock/gmock.h>

#include <string>

#include "sw/base/input_error.h"

namespace flitcube {

inline auto IsRefusedWith(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

}  // namespace flitcube
