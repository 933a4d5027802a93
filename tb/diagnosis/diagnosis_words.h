#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "sw/topology/topology.h"
#include "tb/diagnosis/diagnosis.h"

// A diagnosis in plain words.
namespace flitcube {

// Nothing but for a link of a cube, BH, mesh or torus.
std::optional<unsigned> dimension_of(const ChannelState& channel, const Topology& topology);
// Whether it gets clearly less than it offers.
bool suffers(const Customer& customer);

// Such as `64 links in dimensions 3 and 4`.
std::string name_roots(const std::vector<ChannelState>& roots, const Topology& topology);
std::vector<std::string> diagnosis_sentences(const Diagnosis& diagnosis, const Topology& topology,
                                             const Config& config);

}  // namespace flitcube
