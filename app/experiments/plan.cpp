#include "app/experiments/plan.h"

#include <algorithm>
#include <tuple>

#include "app/terminal/program_context.h"

namespace flitcube {
namespace {

using Role = WorkloadKind::Role;

template <typename Step>
void for_request(const Request& request, Step&& step) {
  request.table ? request.table->locating(step) : step();
}

// Those who leave their routing to the network ask first, since it may need more virtual channels.
void open_network(const std::vector<Request>& requests, Invocation& invocation) {
  std::string implied;
  std::vector<const Request*> askers;
  for (const Request& request : requests) {
    for_request(request, [&] {
      const std::string own = request.reader->implied_topology();
      if (implied.empty()) implied = own;
    });
    invocation.equip_routers_for(request.reader->routing);
    askers.push_back(&request);
  }
  std::ranges::stable_sort(askers, {}, [](const Request* request) {
    return std::pair(request->kind.role == Role::kMove, request->reader->routing.has_value());
  });
  for (const Request* request : askers) {
    for_request(*request, [&] { request->reader->open_network(invocation, implied); });
  }
}

}  // namespace

Results run_requests(std::vector<Request>& requests, Invocation& invocation,
                     Experiment& experiment) {
  std::ranges::stable_sort(requests, {}, [](const Request& request) {
    const Role role = request.kind.role;
    return std::tuple(role != Role::kJob, role == Role::kMove,
                      role == Role::kMove ? request.reader->at : 0);
  });
  const auto count = [&](Role role) {
    return std::ranges::count(requests, role,
                              [](const Request& request) { return request.kind.role; });
  };
  for (const Request& request : requests) {
    request.reader->has_company = requests.size() > 1;
    request.reader->has_finite_company = count(Role::kEndless) < std::ssize(requests);
  }
  open_network(requests, invocation);
  if (!invocation.fabric.link_deaths.empty() &&
      (count(Role::kMove) == 0 || count(Role::kJob) + count(Role::kFinite) > 0)) {
    throw InputError(
        "a link dies during the run, which only moves and the traffic beside them can survive");
  }

  experiment = {invocation.network(), invocation.config, invocation.fabric};
  experiment.route_memo = invocation.route_memo;
  experiment.threads = invocation.threads;
  for (const Request& request : requests) {
    for_request(request, [&] { request.reader->add_to(experiment, invocation); });
  }
  experiment.routing = invocation.default_routing();

  WorkloadReader::Runner runner = [&context = program_context()](Experiment& edited) {
    return run(edited, context);
  };
  for (const Request& request : requests) {
    runner = [&request, runner](Experiment& edited) {
      return request.reader->study(edited, runner);
    };
  }
  try {
    return runner(experiment);
  } catch (const WorkloadError& error) {
    for (const Request& request : requests) {
      if (request.table && request.reader->name == error.workload)
        throw request.table->error(error.what());
    }
    throw;
  }
}

Outcome observations_of(const Results& results, const Experiment& experiment) {
  Outcome outcome{.observed = *results.attached<Observed>()};
  for (const NamedWorkload& workload : experiment.workloads) {
    outcome.moves.insert(outcome.moves.end(), workload.moves.begin(), workload.moves.end());
  }
  return outcome;
}

Command workload_command(const WorkloadKind& kind) {
  const auto declare = [kind](Options& options) -> Action {
    const auto requests = std::make_shared<std::vector<Request>>();
    WorkloadReader& reader = *requests->emplace_back(Request{kind, kind.make()}).reader;
    reader.name = kind.name;
    reader.declare_all(options);
    return [requests, &reader](Invocation& invocation) {
      Experiment experiment;
      const Results results = run_requests(*requests, invocation, experiment);
      Outcome outcome = observations_of(results, experiment);
      reader.show(results.workload(reader.name), invocation, outcome);
      outcome.text += firmware_text(results.workload(reader.name));
      reader.write_files(results.workload(reader.name));
      return outcome;
    };
  };
  return {kind.name,
          kind.summary,
          kind.example,
          declare,
          {.simulates = true,
           .has_html = true,
           .has_trace = true,
           .survives_link_deaths = kind.role == Role::kMove,
           .runs_firmware = kind.runs_firmware}};
}

}  // namespace flitcube
