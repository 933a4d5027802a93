#include "app/io/csv.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_csv(const std::string& text) {
  CsvReader reader(LineReader::from_text("fuzz", text), {{"job"}, {"partition"}, {"bytes", false}});
  while (reader.next()) csv_text(reader.cell(0));
}

}  // namespace flitcube
