#include <cstdint>
#include <string>

#include "tb/io/csv.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  const std::string text(data, data + size);
  try {
    CsvReader reader(LineReader::from_text("fuzz", text),
                     {{"job"}, {"partition"}, {"bytes", false}});
    while (reader.next()) csv_text(reader.cell(0));
  } catch (const InputError&) {
  }
  return 0;
}
