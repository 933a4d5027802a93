#include "app/energy/energy_table.h"

#include <fmt/format.h>

#include "app/io/toml_file.h"
#include "models/config/settings.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr unsigned kEnergySchema = 1;

struct EnergyKey {
  const char* name;
  double EnergyTable::*member;
  bool is_required;
  const char* meaning;
};

constexpr auto kEnergyKeys = std::to_array<EnergyKey>({
    {"buffer_write_pj", &EnergyTable::buffer_write_pj, true, "a flit enters a buffer"},
    {"buffer_read_pj", &EnergyTable::buffer_read_pj, true, "a flit leaves a buffer"},
    {"crossbar_pj", &EnergyTable::crossbar_pj, true, "a flit crosses to an output's register"},
    {"arbitration_pj", &EnergyTable::arbitration_pj, true, "a grant, with routing and credits"},
    {"start_pj", &EnergyTable::start_pj, false, "a packet wakes an idle output"},
    {"wait_pj", &EnergyTable::wait_pj, false, "a cycle for which a buffer's front flit waits"},
    {"link_pj_per_mm", &EnergyTable::link_pj_per_mm, true, "a flit goes 1 mm"},
    {"default_link_mm", &EnergyTable::default_link_mm, false, "of links that give no length"},
    {"clock_pj", &EnergyTable::clock_pj, true, "a cycle of an idle router"},
    {"leakage_mw", &EnergyTable::leakage_mw, true, "of a router"},
    {"area_um2", &EnergyTable::area_um2, false, "of a router"},
    {"toggle_rate", &EnergyTable::toggle_rate, false, "the share of data bits that a flit changes"},
});

}  // namespace

std::string router_description(const RouterConfig& router, unsigned link_ports) {
  const Config config{router};
  std::string text = fmt::format("links={}", link_ports);
  for (const ConfigKey& key : config_keys()) {
    if (key.name.starts_with("router.") && !key.has_default(config)) {
      text += fmt::format(" {}={}", key.name, key.text(config));
    }
  }
  return text;
}

EnergyTable read_energy_table(LineReader lines) {
  const TomlValue root = read_toml(std::move(lines));
  std::vector<std::string> known{"schema", "router"};
  for (const EnergyKey& key : kEnergyKeys) known.emplace_back(key.name);
  root.require_keys(known);
  if (const TomlValue* schema = root.find("schema")) {
    schema->located([&] { parse_integer(schema->scalar(), "schema", 1, kEnergySchema); });
  }
  EnergyTable table;
  if (const TomlValue* router = root.find("router")) table.router = router->scalar();
  for (const EnergyKey& key : kEnergyKeys) {
    if (!key.is_required && root.find(key.name) == nullptr) continue;
    const TomlValue& value = root.at(key.name);
    table.*key.member =
        value.located([&] { return parse_real(value.scalar(), key.name, 0, 1e12); });
  }
  return table;
}

std::string energy_table_text(const EnergyTable& table) {
  std::string text = fmt::format("schema = {}\nrouter = \"{}\"\n", kEnergySchema, table.router);
  for (const EnergyKey& key : kEnergyKeys) {
    text += fmt::format("{:<32}# {}\n", fmt::format("{} = {:.7g} ", key.name, table.*key.member),
                        key.meaning);
  }
  return text;
}

}  // namespace flitcube
