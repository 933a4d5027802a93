#pragma once

#include <gmock/gmock.h>

#include "sw/base/input_error.h"

// Expects an InputError whose message holds `part`.
#define EXPECT_REFUSED(statement, part) \
  EXPECT_THAT([&] { statement; },       \
              ::testing::ThrowsMessage<::flitcube::InputError>(::testing::HasSubstr(part)))
