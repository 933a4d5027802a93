#pragma once

#include <map>
#include <string>

// Each feeds one parser, and may throw InputError. Its seeds are in seeds/NAME.
namespace flitcube {

void fuzz_baselines(const std::string& text);
void fuzz_booksim(const std::string& text);
void fuzz_csv(const std::string& text);
void fuzz_energy_table(const std::string& text);
void fuzz_experiment(const std::string& text);
void fuzz_flows(const std::string& text);
void fuzz_goal(const std::string& text);
void fuzz_graph(const std::string& text);
void fuzz_layout(const std::string& text);
void fuzz_liberty(const std::string& text);
void fuzz_links(const std::string& text);
void fuzz_msccl(const std::string& text);
void fuzz_netrace(const std::string& text);
void fuzz_network_name(const std::string& text);
void fuzz_noxim_table(const std::string& text);
void fuzz_packet_file(const std::string& text);
void fuzz_settings(const std::string& text);
void fuzz_suite(const std::string& text);
void fuzz_sweep(const std::string& text);
void fuzz_swf(const std::string& text);
void fuzz_values(const std::string& text);

using FuzzTarget = void (*)(const std::string&);

inline std::map<std::string, FuzzTarget> fuzz_targets() {
  return {{"baselines", fuzz_baselines},
          {"booksim", fuzz_booksim},
          {"csv", fuzz_csv},
          {"energy_table", fuzz_energy_table},
          {"experiment", fuzz_experiment},
          {"flows", fuzz_flows},
          {"goal", fuzz_goal},
          {"graph", fuzz_graph},
          {"layout", fuzz_layout},
          {"liberty", fuzz_liberty},
          {"links", fuzz_links},
          {"msccl", fuzz_msccl},
          {"netrace", fuzz_netrace},
          {"network_name", fuzz_network_name},
          {"noxim_table", fuzz_noxim_table},
          {"packet_file", fuzz_packet_file},
          {"settings", fuzz_settings},
          {"suite", fuzz_suite},
          {"sweep", fuzz_sweep},
          {"swf", fuzz_swf},
          {"values", fuzz_values}};
}

}  // namespace flitcube
