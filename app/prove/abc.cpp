#include "app/prove/abc.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <sstream>
#include <system_error>

#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Tools inherit it. It has no name, so an interrupted run leaves nothing behind.
class NamelessFile {
 public:
  explicit NamelessFile(const std::string& content) : file_(std::tmpfile(), std::fclose) {
    if (!file_ || std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
        std::fflush(file_.get()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
    }
  }

  std::string path() const { return fmt::format("/dev/fd/{}", fileno(file_.get())); }
  std::string text() const { return read_file(path(), UINT64_MAX, kNoContext); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

std::string run_abc(const std::string& commands, Deadline deadline) {
  // -s keeps a user's abc.rc out.
  const ToolResult result = deadline.run({"yosys-abc", "-s", "-c", commands}, {});
  if (!result.ok && !deadline.has_passed()) {
    throw InputError("yosys-abc broke down:" + first_errors(result.output));
  }
  return result.output;
}

// Of a circuit in AIGER's format, whose one output follows the header and a line for each latch.
bool output_is_zero(const std::string& aiger) {
  std::istringstream lines(aiger);
  std::string line;
  std::size_t latches = 0;
  lines >> line >> line >> line >> latches;
  for (std::size_t count = 0; count < latches + 2; ++count) std::getline(lines, line);
  return lines && line == "0";
}

// In AIGER's format: a line for the registers, then one for each cycle.
Stimulus read_witness(const std::string& text, std::size_t inputs) {
  Stimulus stimulus;
  const std::vector<std::string_view> lines = split(text, "\n#");
  for (std::size_t line = 1; line < lines.size() && lines[line].size() == inputs; ++line) {
    std::vector<bool>& values = stimulus.emplace_back();
    for (const char digit : lines[line]) values.push_back(digit == '1');
  }
  return stimulus;
}

Answer check_model(const Circuit& circuit, const Question& question, const char* solver,
                   Deadline deadline) {
  const NamelessFile problem(as_aiger(circuit, question));
  const NamelessFile witness("");
  const NamelessFile reduced("");
  const NamelessFile status("");
  const std::string log = run_abc(
      fmt::format("read_aiger {}; fold; orpos; scleanup; write_aiger {}; {}; write_status {}; "
                  "write_cex -a {}",
                  problem.path(), reduced.path(), solver, status.path(), witness.path()),
      deadline);
  // Newer versions of pdr leave a constant undecided.
  Answer answer{.never = status.text().starts_with("snl_UNSAT") || output_is_zero(reduced.text())};
  // A search that the deadline ends writes no file, but prints `12 + :` when through with cycle 12.
  for (const std::string_view line : split(log, "\n")) {
    const std::size_t end = line.find(" + :");
    if (end != line.npos) answer.depth = std::stoul(std::string(line.substr(0, end)));
  }
  if (status.text().starts_with("snl_SAT") && !deadline.has_passed()) {
    answer.stimulus = read_witness(witness.text(), circuit.inputs);
    // The last cycle that it printed may be the one that fails.
    if (answer.depth > 0) --answer.depth;
  }
  return answer;
}

}  // namespace

bool is_unsatisfiable(const std::string& formula, Deadline deadline) {
  const NamelessFile problem(formula);
  // The verdict of a DIMACS solver.
  return run_abc("&glucose " + problem.path(), deadline).find("UNSATISFIABLE") != std::string::npos;
}

Answer bounded_search(const Circuit& circuit, const Question& question, Deadline deadline) {
  Answer answer = check_model(circuit, question, "bmc3 -g -v", deadline);
  answer.never = false;
  return answer;
}

Answer reachability(const Circuit& circuit, const Question& question, Deadline deadline) {
  return check_model(circuit, question, "pdr", deadline);
}

}  // namespace flitcube
