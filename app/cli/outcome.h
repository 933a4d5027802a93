#pragma once

#include <string>
#include <vector>

#include "app/io/json.h"
#include "tb/experiment/experiment.h"

namespace flitcube {

// As Outcome::declarations has it.
Json declaration_of(const FigureInfo& figure);

// What a command has to show.
struct Outcome {
  // For --json and --explain.
  Json fields = Json::object();
  // For people.
  std::string text;
  // False gives exit status 1.
  bool ok = true;
  // For --html and --perfetto only.
  Json detail = Json::object();
  // Of the fields, by dotted key: `unit`, `meaning`, `label` and `better`.
  Json declarations = Json::object();
  // For --channels-csv, --energy, --coverage and the pages.
  Observed observed;
  // With --energy, once it is priced. It has SpentEnergy attached.
  Results energy;
  // The cycle of the trace in which the moves began, after other traffic had warmed the network up.
  Cycle moves_began = 0;
  // For --coverage.
  std::vector<Relocation> moves;
  // Sentences on what may mislead. They go into the text and the JSON alike.
  std::vector<std::string> notices;

  // To the fields. Their failed checks also end the text, and their notices join the others.
  void add(const Results& results);
  // A field that Results cannot hold, or would be slow to. `parts` are the keys inside it.
  void set(const FigureInfo& figure, Json value, const std::vector<const FigureInfo*>& parts = {});
  // Both `ok` and the field of that name.
  void set_ok(bool is_ok);
  // Puts the fields of `inner` under these keys, each within the one before. Its new notices join.
  void nest(const std::vector<std::string>& keys, const Outcome& inner);
};

}  // namespace flitcube
