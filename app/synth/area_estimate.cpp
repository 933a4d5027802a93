#include "app/synth/area_estimate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/csv.h"
#include "app/synth/least_squares.h"
#include "app/synth/router_parts.h"
#include "models/config/settings.h"
#include "sw/base/text.h"

namespace flitcube {

// The text of osu018_areas.csv.
std::string_view osu018_areas();

namespace {

constexpr std::string_view kRouterSection = "router.";

std::vector<const ConfigKey*> router_settings() {
  std::vector<const ConfigKey*> keys;
  for (const ConfigKey& key : config_keys()) {
    if (key.name.starts_with(kRouterSection)) keys.push_back(&key);
  }
  return keys;
}

}  // namespace

std::vector<SynthesizedRouter> shipped_syntheses() {
  const std::vector<const ConfigKey*> keys = router_settings();
  std::vector<CsvColumn> columns{{"use"}, {"area_um2"}, {"links"}};
  const std::size_t first_key = columns.size();
  // A setting that is newer than the table was at its default.
  for (const ConfigKey* key : keys) {
    columns.push_back({key->name.substr(kRouterSection.size()), false});
  }
  CsvReader table(LineReader::from_text("osu018_areas.csv", std::string(osu018_areas())), columns);
  std::vector<SynthesizedRouter> syntheses;
  while (table.next()) {
    Config config;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      const std::string_view cell = table.cell(first_key + key);
      if (keys[key]->name == "router.ports" && cell == "none") {
        config.router.ports = Ports::kNone;
      } else if (!cell.empty()) {
        keys[key]->set(config, cell);
      }
    }
    syntheses.push_back({static_cast<SynthesizedRouter::Use>(
                             parse_choice(table.cell(0), "use", {"fitted", "held-out", "probe"})),
                         config.router,
                         static_cast<unsigned>(parse_integer(table.cell(2), "links", 1, kMaxPorts)),
                         parse_real(table.cell(1), "area_um2", 1, 1e12)});
  }
  return syntheses;
}

AreaFit::AreaFit(const std::vector<SynthesizedRouter>& syntheses) {
  std::vector<PricedSum> sums;
  for (const SynthesizedRouter& each : syntheses) {
    if (each.use == SynthesizedRouter::Use::kHeldOut) held_out_.push_back(each);
    if (each.use != SynthesizedRouter::Use::kFitted) continue;
    sums.push_back({count_parts(each.router, each.links), each.area_um2});
  }
  prices_um2_ = fit_prices(sums);
}

double AreaFit::area_um2(const RouterConfig& router, unsigned links) const {
  const std::vector<double> counts = count_parts(router, links);
  return std::inner_product(counts.begin(), counts.end(), prices_um2_.begin(), 0.0);
}

AreaFit::Error AreaFit::held_out_error() const {
  Error error{.lowest = HUGE_VAL, .highest = -HUGE_VAL, .routers = held_out_.size()};
  for (const SynthesizedRouter& each : held_out_) {
    const double miss = area_um2(each.router, each.links) / each.area_um2 - 1;
    error.mean += std::abs(miss) / static_cast<double>(held_out_.size());
    error.lowest = std::min(error.lowest, miss);
    error.highest = std::max(error.highest, miss);
  }
  return error;
}

std::vector<std::string> AreaFit::beyond_held_out(const RouterConfig& router,
                                                  unsigned links) const {
  const SynthesizedRouter asked{.router = router, .links = links};
  std::vector<std::string> clauses;
  const auto check_span = [&](std::string_view name, const auto& measure) {
    const std::uint64_t least = measure(std::ranges::min(held_out_, {}, measure));
    const std::uint64_t most = measure(std::ranges::max(held_out_, {}, measure));
    const std::uint64_t value = measure(asked);
    if (value >= least && value <= most) return;
    clauses.push_back(fmt::format("{} is {}, and the error was measured from {} to {}", name,
                                  with_commas(value), with_commas(least), with_commas(most)));
  };
  check_span("the number of links", [](const SynthesizedRouter& each) { return each.links; });
  for (const ConfigKey* key : router_settings()) {
    const auto value_of = [&](const SynthesizedRouter& each) { return key->read({each.router}); };
    if (std::holds_alternative<ConfigKey::Whole>(key->values)) {
      check_span(key->name, value_of);
    } else if (std::ranges::count(held_out_, value_of(asked), value_of) == 0) {
      clauses.push_back(
          fmt::format("the error was not measured where {} is {}", key->name, key->text({router})));
    }
  }
  // Settings that were each tried may still make a router unlike any that was.
  if (!clauses.empty()) return clauses;
  check_span("router.vnets times router.vcs",
             [](const SynthesizedRouter& each) { return each.router.all_vcs(); });
  check_span("the estimate in µm²", [&](const SynthesizedRouter& each) {
    return static_cast<std::uint64_t>(std::round(area_um2(each.router, each.links)));
  });
  return clauses;
}

}  // namespace flitcube
