#include "app/io/xml_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/text.h"

namespace flitcube {

XmlFile::XmlFile(std::string name, const std::string& text, const char* root)
    : name_(std::move(name)) {
  for (std::size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) {
    line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
  }
  const pugi::xml_parse_result parsed =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    throw InputError(fmt::format("{}:{}: not valid XML: {}", name_, line_at(parsed.offset),
                                 lower_case(parsed.description())));
  }
  const pugi::xml_node top = this->root();
  if (top.name() != std::string_view(root)) {
    throw error(top,
                fmt::format("the top element is {}, and must be <{}>", excerpt(top.name()), root));
  }
  if (const pugi::xml_node second = top.next_sibling(root)) {
    throw error(second, fmt::format("there is a second <{}>; give one a file", root));
  }
}

std::uint32_t XmlFile::line_at(std::ptrdiff_t offset) const {
  const std::size_t before = std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin();
  return std::clamp<std::size_t>(before + 1, 1, std::max<std::size_t>(line_ends_.size(), 1));
}

InputError XmlFile::error(pugi::xml_node element, std::string_view cause) const {
  return InputError(fmt::format("{}:{}: {}", name_, line_of(element), cause));
}

std::string_view XmlFile::attribute(pugi::xml_node element, const char* name) const {
  if (const pugi::xml_attribute found = element.attribute(name)) return trimmed(found.value());
  throw error(element, fmt::format("<{}> lacks the attribute {}", element.name(), name));
}

}  // namespace flitcube
