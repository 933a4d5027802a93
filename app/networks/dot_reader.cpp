// DOT, as Graphviz's own parser reads it.
#include <fmt/format.h>
#include <graphviz/cgraph.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "app/networks/dot.h"
#include "app/networks/named_graph.h"
#include "sw/base/text.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

// A few words can join every node of one group to every node of another.
constexpr std::size_t kMaxDotEdges = std::size_t{kMaxGraphNodes} * kMaxPorts;
constexpr int kMaxDotDepth = 32;

using DotGraph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

// The parser keeps its state in globals, and its callbacks take none of ours.
struct DotParser {
  std::mutex mutex;
  std::string complaint;
  // Of the last text: its edges, and how deep it may have gone into HTML strings.
  std::size_t edges = 0;
  std::size_t angles = 0;
  std::string_view unread;
  Agraph_t* last_begun = nullptr;
  Agiddisc_t ids = AgIdDisc;
  Agiodisc_t io = AgIoDisc;
  Agdisc_t discipline = AgDefaultDisc;

  static DotParser& one() {
    static DotParser parser;
    return parser;
  }

  DotParser() {
    ids.open = [](Agraph_t* graph, Agdisc_t* own) {
      return AgIdDisc.open(one().last_begun = graph, own);
    };
    ids.map = [](void* state, int kind, char* name, IDTYPE* id, int creates) {
      if (kind == AGEDGE && creates != 0 && ++one().edges > kMaxDotEdges) {
        throw InputError(fmt::format("the limit is {} edges", with_commas(kMaxDotEdges)));
      }
      return AgIdDisc.map(state, kind, name, id, creates);
    };
    io.afread = [](void* /*channel*/, char* buffer, int room) {
      // Newer versions drop what they have read beyond a graph, which would hide a second one.
      const std::string_view next = one().unread.substr(0, room);
      const std::size_t count = next.copy(buffer, std::min(next.find('}'), next.size()) + 1);
      one().unread.remove_prefix(count);
      return static_cast<int>(count);
    };
    discipline.id = &ids;
    discipline.io = &io;
  }

  DotGraph next() {
    try {
      return {agread(this, &discipline), agclose};
    } catch (const InputError&) {
      // The parser points into the unfinished graph until it has read a whole one.
      const DotGraph unfinished(last_begun, agclose);
      forget();
      unread = "graph {}";
      next();
      throw;
    }
  }

  // What is left of a text would start the next, and a comment or string would go on there. This
  // ends any of those, and is itself a comment otherwise.
  void forget() {
    edges = 0;
    const std::string ending = "//\"*/" + std::string(angles, '>') + '\n';
    for (const std::string_view text : {std::string_view(), std::string_view(ending)}) {
      for (unread = text; next();) {
      }
    }
    complaint.clear();
    edges = 0;
    // This sets the count of lines back, in the versions that keep it.
    agmemread("");
  }

  DotGraph parse(std::string_view text) {
    agseterrf([](char* words) { return one().complaint += words, 0; });
    forget();
    unread = text;
    angles = std::ranges::count(text, '<');
    DotGraph graph = next();
    if (graph && next()) throw InputError("there is a second graph; give one a file");
    if (graph && complaint.find("Error") == std::string::npos) return graph;
    if (complaint.empty()) throw InputError("not valid DOT: it holds no whole graph");
    std::string_view cause = complaint;
    cause.remove_prefix(std::min(cause.find("Error: "), cause.size()));
    cause.remove_prefix(std::min(sizeof "Error: " - 1, cause.size()));
    throw InputError("not valid DOT: " + excerpt(trimmed(cause.substr(0, cause.find('\n')))));
  }
};

// Each node joins every subgraph around it.
void require_shallow(std::string_view text) {
  int depth = 0;
  for (const char letter : text) {
    depth = std::max(0, depth + (letter == '{' ? 1 : 0) - (letter == '}' ? 1 : 0));
    if (depth > kMaxDotDepth)
      throw InputError(fmt::format("braces are nested more than {} deep", kMaxDotDepth));
  }
}

std::string_view attribute_of(void* object, const char* name) {
  const char* const value = agget(object, const_cast<char*>(name));
  return value != nullptr ? trimmed(value) : "";
}

NamedGraph named_graph_of(Agraph_t* graph) {
  NamedGraph named;
  std::unordered_map<Agnode_t*, std::size_t> places;
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    places[node] = named.nodes.size();
    named.nodes.push_back({agnameof(node), attribute_of(node, "shape") == "box" ||
                                               attribute_of(node, "switch") == "true"});
  }
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge)) {
      const auto cell = [&](std::size_t trait) { return attribute_of(edge, kTraitNames[trait]); };
      named.links.push_back({places.at(node), places.at(aghead(edge)), parse_trait_cells(cell),
                             agisdirected(graph) != 0});
    }
  }
  return named;
}

}  // namespace

FileGraph read_dot(const std::string& name, const std::string& text) {
  NamedGraph named;
  try {
    require_shallow(text);
    const std::lock_guard lock(DotParser::one().mutex);
    named = named_graph_of(DotParser::one().parse(text).get());
  } catch (const InputError& cause) {
    throw InputError(fmt::format("{}: {}", name, cause.what()));
  }
  return named.numbered(name);
}

}  // namespace flitcube
