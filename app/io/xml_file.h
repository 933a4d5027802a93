#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/input_error.h"

namespace flitcube {

// An XML document that knows the lines of its elements.
class XmlFile {
 public:
  // Throws InputError unless `text` is well formed, and its top element is `root`.
  XmlFile(std::string name, const std::string& text, const char* root);

  pugi::xml_node root() const { return document_.document_element(); }
  std::uint32_t line_of(pugi::xml_node element) const { return line_at(element.offset_debug()); }
  // "FILE:LINE: cause".
  InputError error(pugi::xml_node element, std::string_view cause) const;

  // Calls `parse`, and puts the file and the element's line before any InputError that it throws.
  template <typename Parse>
  decltype(auto) at(pugi::xml_node element, Parse&& parse) const {
    try {
      return parse();
    } catch (const InputError& cause) {
      throw error(element, cause.what());
    }
  }

  // Throws InputError if the element lacks it.
  std::string_view attribute(pugi::xml_node element, const char* name) const;

 private:
  std::uint32_t line_at(std::ptrdiff_t offset) const;

  std::string name_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

}  // namespace flitcube
