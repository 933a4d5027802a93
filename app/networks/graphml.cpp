#include "app/networks/graphml.h"

#include <map>

#include "app/io/xml_file.h"
#include "app/networks/named_graph.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// The values of elements, by the names that the file's keys give them.
class GraphmlData {
 public:
  explicit GraphmlData(pugi::xml_node root) {
    for (const pugi::xml_node key : root.children("key")) {
      const std::string name = lower_case(trimmed(key.attribute("attr.name").value()));
      // NetworkX has a key for each type of value that a name takes.
      names_[key.attribute("id").value()] = name;
      if (const pugi::xml_node fallback = key.child("default"))
        defaults_[name] = fallback.text().get();
    }
  }

  std::string_view value(pugi::xml_node element, const std::string& name) const {
    for (const pugi::xml_node data : element.children("data")) {
      const auto known = names_.find(data.attribute("key").value());
      if (known != names_.end() && known->second == name) return trimmed(data.text().get());
    }
    const auto fallback = defaults_.find(name);
    return fallback != defaults_.end() ? trimmed(fallback->second) : "";
  }

 private:
  std::map<std::string_view, std::string> names_;
  std::map<std::string, std::string_view> defaults_;
};

bool is_true(std::string_view text, std::string_view what) {
  return !text.empty() && parse_choice(text, what, {"false", "true", "0", "1"}) % 2 == 1;
}

}  // namespace

FileGraph read_graphml(const std::string& name, const std::string& text) {
  const XmlFile xml(name, text, "graphml");
  const pugi::xml_node graph = xml.root().child("graph");
  if (!graph || graph.next_sibling("graph"))
    throw xml.error(xml.root(), "<graphml> must hold one <graph>");
  if (const pugi::xml_node hyperedge = graph.child("hyperedge")) {
    throw xml.error(hyperedge, "a link joins two nodes; for a bus, add a switch");
  }
  const GraphmlData data(xml.root());
  NamedGraph named;
  std::map<std::string_view, std::size_t> places;
  for (const pugi::xml_node node : graph.children("node")) {
    const std::string_view id = xml.attribute(node, "id");
    if (node.child("graph")) throw xml.error(node, "this node holds a graph; ungroup it");
    if (!places.emplace(id, named.nodes.size()).second)
      throw xml.error(node, "another node has this id");
    named.nodes.push_back({std::string(id), xml.at(node, [&] {
                             return is_true(data.value(node, "switch"), "switch");
                           })});
  }
  const bool is_directed = graph.attribute("edgedefault").value() == std::string_view("directed");
  for (const pugi::xml_node edge : graph.children("edge")) {
    const auto end = [&](const char* side) {
      const std::string_view id = xml.attribute(edge, side);
      if (!places.contains(id)) throw xml.error(edge, "no node has the id " + excerpt(id));
      return places.at(id);
    };
    const auto cell = [&](std::size_t trait) { return data.value(edge, kTraitNames[trait]); };
    named.links.push_back({end("source"), end("target"),
                           xml.at(edge, [&] { return parse_trait_cells(cell); }),
                           edge.attribute("directed").as_bool(is_directed), xml.line_of(edge)});
  }
  return named.numbered(name);
}

}  // namespace flitcube
