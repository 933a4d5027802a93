#pragma once

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"

// What any command gains from its trace and activity, after it has run.
namespace flitcube {

// For --coverage.
void add_coverage(Invocation& invocation, Outcome& outcome);

// For --channels-csv, --energy-csv, --html and --perfetto. `result` is what --json prints.
void write_reports(const Invocation& invocation, const Outcome& outcome, const Json& result);

}  // namespace flitcube
