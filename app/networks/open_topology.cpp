#include "app/networks/open_topology.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/networks/graph_files.h"
#include "app/networks/links_file.h"
#include "app/networks/node_names.h"
#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/failed_links.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

std::unique_ptr<Topology> open_healthy(const std::string& name, unsigned vcs) {
  const std::string prefix(kGraphFilePrefix);
  if (lower_case(name.substr(0, prefix.size())) != prefix) return make_topology(name, vcs);
  const std::string path = name.substr(prefix.size());
  if (path.empty()) throw InputError("file: needs a path after it, such as file:edges.csv");
  return open_graph(path, read_graph(LineReader(path)));
}

// `topology` as the file of `--links` changes it. An empty `path` changes nothing.
std::unique_ptr<Topology> with_links_file(std::unique_ptr<Topology> topology,
                                          const std::string& path) {
  if (path.empty()) return topology;
  LinkTable links = read_links_file(LineReader(path), *topology);
  return with_link_traits(std::move(topology), std::move(links));
}

}  // namespace

std::unique_ptr<Topology> open_graph(const std::string& path, FileGraph graph) {
  try {
    return make_file_graph(std::string(kGraphFilePrefix) + path, std::move(graph));
  } catch (const InputError& cause) {
    throw InputError(fmt::format("{}: {}", path, cause.what()));
  }
}

Edge parse_failed_link(std::string_view text, const Topology& topology) {
  const std::vector<std::string_view> ends = split(text, "-");
  if (ends.size() != 2 || std::count(text.begin(), text.end(), '-') != 1) {
    throw InputError(fmt::format(
        "--fail-link takes the numbers of two nodes, such as 0-4, once for each link; not {}",
        excerpt(text)));
  }
  const auto node = [&](std::string_view end) {
    return parse_node(end, "a node of --fail-link", topology);
  };
  return {node(ends[0]), node(ends[1])};
}

std::unique_ptr<Topology> open_topology(const std::string& name, unsigned vcs,
                                        const std::vector<std::string>& failed_links,
                                        const std::string& links_file,
                                        const std::function<std::unique_ptr<Topology>()>& make) {
  std::unique_ptr<Topology> healthy =
      with_links_file(make ? make() : open_healthy(name, vcs), links_file);
  std::vector<Edge> failed;
  failed.reserve(failed_links.size());
  for (const std::string& text : failed_links) failed.push_back(parse_failed_link(text, *healthy));
  return with_failed_links(std::move(healthy), failed, program_context());
}

}  // namespace flitcube
