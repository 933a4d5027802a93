#pragma once

#include <vector>

#include "app/prove/circuit.h"

// In a proof, the router as it is built stands beside the tagged one, and has most of its
// registers.
namespace flitcube {

// Gives each register of the built router the value at power-up of its namesake. It still starts in
// every state that it can, and the tagged one, which must be right from any, in a matching state.
void power_up_alike(Circuit& circuit, const std::vector<AigerName>& names);

// The registers that may always equal their namesakes.
std::vector<Twin> twin_registers(const Circuit& circuit, const std::vector<AigerName>& names);

}  // namespace flitcube
