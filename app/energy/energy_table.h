#pragma once

#include <optional>
#include <string>

#include "app/io/line_reader.h"
#include "models/config/config.h"

namespace flitcube {

// What the events of one router cost. Each member is the key of that name in a table's file.
struct EnergyTable {
  double buffer_write_pj = 0;
  double buffer_read_pj = 0;
  double crossbar_pj = 0;
  double arbitration_pj = 0;
  double copy_pj = 0;
  double to_link_pj = 0;
  double wake_pj = 0;
  double start_pj = 0;
  double body_pj = 0;
  double turn_pj = 0;
  double delay_pj = 0;
  double wait_pj = 0;
  double data_pj = 0;
  double slot_data_pj = 0;
  double link_pj_per_mm = 0;
  double link_data_pj_per_mm = 0;
  double default_link_mm = 1;
  double clock_pj = 0;
  double leakage_mw = 0;
  // These four are 0 or empty if they are not known.
  double area_um2 = 0;
  double fmax_mhz = 0;
  double toggle_rate = 0;
  std::string router;
};

// All of a file.
struct EnergyTables {
  EnergyTable first;
  // For a network that has both routers and switches.
  std::optional<EnergyTable> switches;

  const EnergyTable& of(const RouterConfig& router) const {
    return switches && router.ports == Ports::kNone ? *switches : first;
  }
};

// As EnergyTable::router has it: the links, and each setting that is not at its default.
std::string router_description(const RouterConfig& router, unsigned link_ports);

// Throws InputError.
EnergyTables read_energy_tables(LineReader lines);
std::string energy_tables_text(const EnergyTables& tables);

}  // namespace flitcube
