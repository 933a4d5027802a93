#include "app/peers/booksim_study.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_booksim(const std::string& text) {
  LineReader lines = LineReader::from_text("fuzz", text);
  const BookSimStudy study = read_booksim(std::move(lines));
  if (study.grid) study.pattern(*study.grid);
}

}  // namespace flitcube
