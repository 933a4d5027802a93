#include "models/pins/traced_insides.h"

#include <vector>

#include "sw/base/text.h"

namespace flitcube {

InsidesRecorder::InsidesRecorder(const TracedInsides& router, std::size_t number)
    : router_(&router), suffix_('~' + std::to_string(number)) {}

std::string InsidesRecorder::declarations() {
  const std::string header = router_->take_trace();
  std::string text;
  unsigned depth = 0;
  for (const std::string_view line : split(header, "\n")) {
    const std::vector<std::string_view> pieces = split(line, " ");
    std::vector<std::string> words(pieces.begin(), pieces.end());
    if (words[0] == "$scope" && (depth > 0 || words.at(2) == "u_router")) ++depth;
    if (depth == 0) continue;
    if (words[0] == "$upscope") --depth;
    if (words[0] == "$var") {
      // The file has one clock. This one would stand still, since a cycle has one sample.
      if (words.at(4) == "clk_i") continue;
      codes_.insert(words[3]);
      words[3] += suffix_;
    }
    text += joined(words, " ") + '\n';
  }
  return text;
}

std::string InsidesRecorder::changes() const {
  const std::string trace = router_->take_trace();
  std::string text;
  for (const std::string_view line : split(trace, "\n")) {
    // `1CODE` for a bit, and `b101 CODE` for more.
    const std::size_t space = line.find(' ');
    if (line[0] == '#' || !codes_.contains(line.substr(space == line.npos ? 1 : space + 1)))
      continue;
    text.append(line).append(suffix_) += '\n';
  }
  return text;
}

}  // namespace flitcube
