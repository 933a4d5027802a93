#pragma once

#include <cstdint>

#include "app/cli/outcome.h"
#include "models/rtl/rtl_design.h"

namespace flitcube {

// Fails `outcome` if random traffic tells a designer's router, as Yosys builds it, from the tagged
// one that simulations run. Adds a notice if Yosys cannot reduce the two to a circuit.
void check_built_router(const RtlDesign& design, const RouterConfig& router, unsigned link_ports,
                        std::uint64_t seed, Outcome& outcome);

}  // namespace flitcube
