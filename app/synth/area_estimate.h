#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "models/config/config.h"

namespace flitcube {

struct SynthesizedRouter {
  // A probe is there for a test to synthesize again.
  enum class Use : std::uint8_t { kFitted, kHeldOut, kProbe };

  Use use = Use::kFitted;
  RouterConfig router;
  unsigned links = 0;
  double area_um2 = 0;
};

// The shipped RTL in osu018, as scripts/synthesize_areas.py found it. After a change to rtl/, run
// that again, and count any new part in router_parts.cpp. A test fails if the probes have drifted.
std::vector<SynthesizedRouter> shipped_syntheses();

// The area of a router as the sum of its parts, each at the price that fits some syntheses best.
// Its error is measured on others, which are held out of the fit.
class AreaFit {
 public:
  // As shares of the synthesized areas.
  struct Error {
    // Without regard to sign.
    double mean = 0;
    // Below zero where the estimate is too small.
    double lowest = 0;
    double highest = 0;
    std::uint64_t routers = 0;

    double worst() const { return std::max(-lowest, highest); }
  };

  // Some must be fitted, and some held out.
  explicit AreaFit(const std::vector<SynthesizedRouter>& syntheses);

  double area_um2(const RouterConfig& router, unsigned links) const;
  Error held_out_error() const;
  // A clause for each way in which `router` is unlike all that were held out. If there is any, that
  // error says nothing of it.
  std::vector<std::string> beyond_held_out(const RouterConfig& router, unsigned links) const;

 private:
  std::vector<double> prices_um2_;
  std::vector<SynthesizedRouter> held_out_;
};

}  // namespace flitcube
