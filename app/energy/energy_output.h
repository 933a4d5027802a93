#pragma once

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"

namespace flitcube {

// Reads the table or library of --energy, if that is given, so that a bad one stops the run early.
// When the command opens its network, the clock becomes that of the cells.
void open_energy_source(Invocation& invocation);

// With --energy, prices the outcome's activity and adds `energy` to its fields.
void add_energy(Invocation& invocation, Outcome& outcome);

// Of those fields.
std::string energy_text(const Json& energy, double mhz);
std::string energy_csv(const Outcome& outcome);
// Such as `1.20 nJ`.
std::string format_joules(double picojoules);

}  // namespace flitcube
