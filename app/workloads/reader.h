#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/invocation.h"
#include "app/cli/options.h"
#include "app/cli/outcome.h"
#include "app/io/toml_file.h"
#include "app/terminal/results_text.h"
#include "sw/base/input_error.h"
#include "tb/experiment/experiment.h"

namespace flitcube {

// Makes one workload from the options of a command, or from a table of an experiment's file, and
// shows its results.
class WorkloadReader {
 public:
  using Runner = std::function<Results(Experiment&)>;

  virtual ~WorkloadReader() = default;

  // Its own options, and those of every workload.
  void declare_all(Options& options) {
    declare(options);
    options.add("--vnet", vnet, whole_number(0, kMaxVnets - 1),
                "The virtual network that it sends in");
  }
  virtual void declare(Options& options) = 0;
  // For a key of its table that is no option. False if it is unknown too.
  virtual bool take(const TomlValue& /*entry*/) { return false; }
  // Such as `cube:4` for a subcube of four bits; empty if its options imply none.
  virtual std::string implied_topology() { return ""; }
  // Only the first reader to ask has a say in the network's virtual channels.
  virtual void open_network(Invocation& invocation, const std::string& implied) {
    invocation.routing(routing, implied);
  }
  virtual void add_to(Experiment& experiment, Invocation& invocation) = 0;
  // For options that edit the experiment and run it more than once.
  virtual Results study(Experiment& experiment, const Runner& run) { return run(experiment); }

  // `own` are the workload's results. `outcome` has what was observed of the whole run.
  virtual void show(const Results& own, Invocation& /*invocation*/, Outcome& outcome) {
    outcome.text = lines_text(own);
    outcome.add(own);
  }
  virtual void write_files(const Results& /*own*/) {}

  // The caller sets these, the first before declare().
  bool is_in_file = false;
  std::string name;
  // That of its file.
  std::filesystem::path folder;
  Cycle at = 0;
  unsigned vnet = 0;
  bool has_company = false;
  bool has_finite_company = false;
  // Of --routing, if the reader declares that.
  std::optional<std::string> routing;

 protected:
  void add(NamedWorkload workload, Experiment& experiment) const {
    workload.at = at;
    workload.vnet = static_cast<std::uint8_t>(vnet);
    experiment.add(std::move(workload));
  }
};

// A row of workload_kinds().
struct WorkloadKind {
  // Readers add to an experiment in this order, and those that move jobs by their `at`.
  enum class Role : std::uint8_t { kJob, kEndless, kFinite, kMove };

  std::string name;
  Role role = Role::kFinite;
  std::function<std::unique_ptr<WorkloadReader>()> make;
  // As in Command. Without them it is no command, but only a table of a file.
  std::string summary;
  std::string example;
  bool runs_firmware = false;
};

WorkloadKind job_kind();
WorkloadKind traffic_kind();
WorkloadKind send_kind();
WorkloadKind collective_kind();
WorkloadKind migrate_kind();
WorkloadKind compact_kind();

inline std::vector<WorkloadKind> workload_kinds() {
  return {migrate_kind(), compact_kind(), collective_kind(),
          send_kind(),    traffic_kind(), job_kind()};
}

// Calls `read`, and puts the option's name before any InputError.
template <typename Read>
decltype(auto) for_option(const std::string& option, Read&& read) {
  try {
    return read();
  } catch (const InputError& cause) {
    throw InputError(option + ": " + cause.what());
  }
}

}  // namespace flitcube
