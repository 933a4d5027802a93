#pragma once

#include "app/cli/options.h"

namespace flitcube {

// Throws InputError for an output file that cannot be written, or that another option names too.
void check_outputs(const Options& options);

}  // namespace flitcube
