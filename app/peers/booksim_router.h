#pragma once

#include "app/peers/booksim_keys.h"

namespace flitcube {

// Turns the keys of BookSim's router into our `router.*`, `node.*` and `link.credit_delay`.
void translate_router(BookSimKeys& keys);

}  // namespace flitcube
