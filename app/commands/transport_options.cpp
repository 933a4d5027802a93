#include "app/commands/transport_options.h"

#include <fmt/format.h>

#include "sw/base/text.h"

namespace flitcube {

void add_transport_options(Options& options, Transport& transport) {
  constexpr double kSlowestPace = 0.001;
  options.add("--pace", transport.pace, real_number(kSlowestPace, 1),
              "The most of a link's time that a move takes");
  options.flag("--reliable", transport.reliable,
               "Check and acknowledge every frame, and send again what is lost");
}

Transport transport_for(Transport asked, const Invocation& invocation) {
  asked.reliable = asked.reliable || !invocation.fabric.link_deaths.empty();
  return asked;
}

FabricOptions options_for_move_at(Cycle cycle, const Invocation& invocation) {
  FabricOptions options = invocation.fabric;
  for (LinkDeath& death : options.link_deaths) death.cycle += cycle;
  return options;
}

void add_transport(Outcome& outcome, const Transport& transport, std::uint64_t bytes_resent,
                   std::uint64_t detours) {
  outcome.fields["pace"] = transport.pace;
  outcome.fields["reliable"] = transport.reliable;
  outcome.fields["bytes_resent"] = bytes_resent;
  if (transport.reliable) outcome.fields["detours"] = detours;
}

std::string add_reliable_cost(Outcome& outcome, Cycle reliable, Cycle plain) {
  const double ratio = plain == 0 ? 1 : static_cast<double>(reliable) / static_cast<double>(plain);
  outcome.fields["reliable_cost"] = {
      {"cycles_healthy", reliable}, {"cycles_plain", plain}, {"ratio", ratio}};
  const std::uint64_t detours = outcome.fields["detours"];
  const std::string rerouted = detours == 0
                                   ? ""
                                   : fmt::format(", and the move took {} detour{}",
                                                 with_commas(detours), detours == 1 ? "" : "s");
  return fmt::format(
      "{} bytes were sent again{}. If nothing fails, --reliable costs {:.1f}%: {} cycles for {}.\n",
      with_commas(outcome.fields["bytes_resent"]), rerouted, 100 * (ratio - 1),
      with_commas(reliable), with_commas(plain));
}

}  // namespace flitcube
