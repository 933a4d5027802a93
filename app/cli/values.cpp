#include "app/cli/values.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

using Text = const std::string&;

std::string size_text(ByteCount bytes) {
  return bytes % 1024 == 0 ? fmt::format("{}KiB", bytes / 1024) : std::to_string(bytes);
}

std::vector<NodeId> parse_nodes(Text text, Text option) {
  std::vector<NodeId> nodes;
  for (const std::string_view node : split(text, ", ")) {
    nodes.push_back(parse_integer(node, "a node of " + option, 0, kMaxNodes - 1));
  }
  if (nodes.empty()) throw InputError(option + " names no node");
  return nodes;
}

Values<std::string> path_of(std::string placeholder, FileRole role) {
  Values<std::string> values = any_text(std::move(placeholder));
  values.form.file = role;
  return values;
}

}  // namespace

std::uint64_t Count::up_to(std::uint64_t max) const { return parse_integer(text, option, 1, max); }

Values<std::uint64_t> whole_number(std::uint64_t min, std::uint64_t max) {
  return {{"N", {fmt::format("{} to {}", with_commas(min), with_commas(max))}},
          [=](Text text, Text option) { return parse_integer(text, option, min, max); },
          [](std::uint64_t number) { return std::to_string(number); }};
}

Values<Count> count_up_to(const std::string& limit) {
  return {{"N", {"1 to " + limit}}, [](Text text, Text option) { return Count{text, option}; }};
}

Values<double> real_number(double min, double max) {
  return {{"X", {fmt::format("{} to {}", min, max)}},
          [=](Text text, Text option) { return parse_real(text, option, min, max); },
          [](double number) { return fmt::format("{}", number); }};
}

Values<ByteCount> byte_size(ByteCount max) {
  return {{"SIZE", {fmt::format("up to {} bytes, such as 512, 100KB or 1MiB", with_commas(max))}},
          [=](Text text, Text option) {
            return static_cast<ByteCount>(parse_bytes(text, option, max));
          },
          size_text};
}

Values<std::vector<NodeId>> node_list() { return {{"N,N"}, parse_nodes}; }

Values<std::string> any_text(std::string placeholder, std::vector<std::string> lines) {
  return {{std::move(placeholder), std::move(lines)},
          [](Text text, Text) { return text; },
          [](Text text) { return text; }};
}

Values<std::string> input_file() { return path_of("FILE", FileRole::kInput); }
Values<std::string> input_folder() { return path_of("DIR", FileRole::kInput); }
Values<std::string> output_file() { return path_of("FILE", FileRole::kOutput); }
Values<std::string> output_folder() { return path_of("DIR", FileRole::kOutputFolder); }

std::string usage_line(std::string_view value, std::string_view help) {
  return fmt::format("{:<10}  {}", value, help);
}

Values<std::string> name_among(std::vector<std::string> names, std::vector<std::string> lines) {
  Values<std::string> values = any_text("NAME", std::move(lines));
  values.parse = [names = std::move(names)](Text text, Text option) {
    return names[parse_choice(text, option, names)];
  };
  return values;
}

}  // namespace flitcube
