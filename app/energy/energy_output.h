#pragma once

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/energy/pricing.h"

namespace flitcube {

namespace figures {
inline constexpr Figure<Results> kEnergy{"energy",       units::kPicojoules, "of the whole run",
                                         Better::kLower, "energy",           "{total_pj}"};
}

// What no figure has.
struct SpentEnergy {
  std::vector<Energy> by_node;
  // Only for --html: what each channel of the activity spent on its link.
  std::vector<double> link_pj;
};

// Reads the table or library of --energy, if that is given, so that a bad one stops the run early.
// When the command opens its network, the clock becomes that of the cells.
void open_energy_source(Invocation& invocation);

// With --energy, prices the outcome's activity into its `energy`, and adds that to its fields.
void add_energy(Invocation& invocation, Outcome& outcome);

std::string energy_text(const Outcome& outcome, double mhz);
std::string energy_csv(const Outcome& outcome);

}  // namespace flitcube
