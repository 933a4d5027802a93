#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/networks/link_rows.h"

namespace flitcube {

// A graph whose nodes have names, as GraphML and DOT give it.
struct NamedGraph {
  struct Node {
    std::string name;
    bool is_switch = false;
  };
  struct Link {
    // Among `nodes`.
    std::size_t from = 0;
    std::size_t to = 0;
    TraitCells cells;
    // Two that are each other's reverse are one link.
    bool is_directed = false;
    // 0 if it is not known.
    std::uint64_t line = 0;
  };

  std::vector<Node> nodes;
  std::vector<Link> links;

  // A name such as `s3` is a switch too. Endpoints are numbered from 0: by their names if
  // all of those are numbers, and otherwise in their order. Throws InputError, naming `file`.
  FileGraph numbered(const std::string& file) const;
};

}  // namespace flitcube
