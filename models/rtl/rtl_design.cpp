#include "models/rtl/rtl_design.h"

#include <array>

namespace flitcube {
namespace {

// In the order of each enumeration.
constexpr std::array kSwitchingLiterals{R"("wormhole")", R"("circuit")", R"("cut-through")",
                                        R"("store-and-forward")"};
constexpr std::array kArbiterLiterals{R"("round-robin")", R"("fixed")", R"("least-recent")"};
constexpr std::array kPortsLiterals{R"("all")", R"("one")"};

}  // namespace

RtlDesign::RtlDesign(const RouterConfig& router, unsigned link_ports,
                     const std::filesystem::path& folder)
    : rtl_dir(folder),
      sources(router_sources(folder)),
      parameters{{"LINKS", std::to_string(link_ports)},
                 {"FLIT_BYTES", std::to_string(router.flit_bytes)},
                 {"BUFFER_FLITS", std::to_string(router.buffer_flits)},
                 {"STAGES", std::to_string(router.stages)},
                 {"VCS", std::to_string(router.vcs)},
                 {"SWITCHING", kSwitchingLiterals.at(static_cast<std::size_t>(router.switching))},
                 {"ARBITER", kArbiterLiterals.at(static_cast<std::size_t>(router.arbiter))},
                 {"PORTS", kPortsLiterals.at(static_cast<std::size_t>(router.ports))}} {}

std::string RtlDesign::identity() const { return fingerprint(parameters) + fingerprint(sources); }

}  // namespace flitcube
