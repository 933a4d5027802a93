#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "app/networks/file_graph.h"
#include "app/networks/links_file.h"

namespace flitcube {

// Each row is a link, unless it names the other end of an earlier one.
class LinkRows {
 public:
  // Switches have FileGraph::kSwitch added. `line` is 0 if it is not known. Throws InputError.
  void add(Edge row, const TraitCells& cells, std::uint64_t line);
  bool empty() const { return links_.empty(); }
  FileGraph graph() const;

 private:
  struct Link {
    // As its first row has them.
    NodeId from = 0;
    TraitCells cells;
    std::uint64_t line = 0;
    bool has_both_ends = false;
  };

  std::map<Edge, std::vector<Link>> links_;
};

// A number, or `s` and the number of a switch. Throws InputError.
NodeId parse_link_end(std::string_view cell);

}  // namespace flitcube
