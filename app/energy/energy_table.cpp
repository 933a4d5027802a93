#include "app/energy/energy_table.h"

#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "app/io/toml_file.h"
#include "models/config/settings.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr unsigned kEnergySchema = 2;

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
    {"copy_pj", &EnergyTable::copy_pj, false, "a multicast's flit also goes to the node"},
    {"to_link_pj", &EnergyTable::to_link_pj, false, "more, if that output is a link"},
    {"wake_pj", &EnergyTable::wake_pj, false, "a buffer's cycle before or after its flits"},
    {"start_pj", &EnergyTable::start_pj, false, "a flit wakes an idle output"},
    {"body_pj", &EnergyTable::body_pj, false, "a packet has more than its head"},
    {"turn_pj", &EnergyTable::turn_pj, false, "a packet goes another way than the one ahead"},
    {"delay_pj", &EnergyTable::delay_pj, false, "a flit has to wait"},
    {"wait_pj", &EnergyTable::wait_pj, false, "each cycle of that wait"},
    {"data_pj", &EnergyTable::data_pj, false, "saved by a flit equal to the one ahead"},
    {"slot_data_pj", &EnergyTable::slot_data_pj, false, "saved by one equal to what its slot held"},
    {"link_pj_per_mm", &EnergyTable::link_pj_per_mm, true, "a flit goes 1 mm"},
    {"link_data_pj_per_mm", &EnergyTable::link_data_pj_per_mm, false, "saved by an equal flit"},
    {"default_link_mm", &EnergyTable::default_link_mm, false, "of links that give no length"},
    {"clock_pj", &EnergyTable::clock_pj, true, "a cycle of an idle router"},
    {"leakage_mw", &EnergyTable::leakage_mw, true, "of a router"},
    {"area_um2", &EnergyTable::area_um2, false, "of a router"},
    {"fmax_mhz", &EnergyTable::fmax_mhz, false, "the fastest clock"},
    {"toggle_rate", &EnergyTable::toggle_rate, false, "the share of bits that a payload changes"},
});

EnergyTable read_table(const TomlValue& keys, std::vector<std::string> known) {
  for (const EnergyKey& key : kEnergyKeys) known.emplace_back(key.name);
  keys.require_keys(known);
  EnergyTable table;
  if (const TomlValue* router = keys.find("router")) table.router = router->scalar();
  for (const EnergyKey& key : kEnergyKeys) {
    if (!key.is_required && keys.find(key.name) == nullptr) continue;
    const TomlValue& value = keys.at(key.name);
    table.*key.member =
        value.located([&] { return parse_real(value.scalar(), key.name, 0, 1e12); });
  }
  if (keys.find("copy_pj") == nullptr) table.copy_pj = table.crossbar_pj + table.arbitration_pj;
  return table;
}

std::string table_text(const EnergyTable& table) {
  std::string text = fmt::format("router = \"{}\"\n", table.router);
  for (const EnergyKey& key : kEnergyKeys) {
    text += fmt::format("{:<32}# {}\n", fmt::format("{} = {:.7g} ", key.name, table.*key.member),
                        key.meaning);
  }
  return text;
}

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

EnergyTables read_energy_tables(LineReader lines) {
  const TomlValue root = read_toml(std::move(lines));
  if (const TomlValue* schema = root.find("schema")) {
    schema->located([&] { parse_integer(schema->scalar(), "schema", 1, kEnergySchema); });
  }
  EnergyTables tables{read_table(root, {"schema", "router", "switch"})};
  if (const TomlValue* keys = root.find("switch")) tables.switches = read_table(*keys, {"router"});
  return tables;
}

std::string energy_tables_text(const EnergyTables& tables) {
  return fmt::format("schema = {}\n{}", kEnergySchema, table_text(tables.first)) +
         (tables.switches ? "\n[switch]\n" + table_text(*tables.switches) : "");
}

}  // namespace flitcube
