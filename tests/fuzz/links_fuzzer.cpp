#include "app/networks/links_file.h"
#include "sw/topology/kinds/banyan_hypercube.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_links(const std::string& text) {
  read_links_file(LineReader::from_text("links.csv", text), BanyanHypercube(2, 3, 2));
}

}  // namespace flitcube
