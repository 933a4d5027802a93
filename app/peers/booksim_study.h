#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/io/line_reader.h"
#include "app/peers/booksim_keys.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Those options of `traffic` that the user gave. The keys that they replace are not judged.
struct BookSimOptions {
  // Such as `--pattern`.
  std::set<std::string> given;
  std::optional<double> rate;
  // That of --routing, or else the default.
  std::string routing{kDefaultRouting};
};

// A BookSim configuration in our terms, as docs/booksim.md gives them.
struct BookSimStudy {
  const Topology& topology;
  // The caller has yet to apply the options, but for the rate in flits.
  std::vector<TrafficSpec> classes;
  BookSimAccount account;
};

// Gives `invocation` the file's settings, below the user's own, and its network. Throws InputError
// with every cause for which the file cannot run.
BookSimStudy read_booksim(LineReader lines, Invocation& invocation, BookSimOptions options = {});

// Tells what became of each key.
void add_booksim_account(Outcome& outcome, const BookSimStudy& study);

}  // namespace flitcube
