#pragma once

#include "app/prove/deadline.h"
#include "app/prove/proof_model.h"
#include "app/prove/simulator.h"

namespace flitcube {

// `stimulus`, less the cycles and the inputs that it does not need to raise `alarm`. A long one
// keeps some of those, since every trial replays it.
Stimulus shrunk(const ProofModel& model, Stimulus stimulus, Literal alarm, Deadline deadline);

}  // namespace flitcube
