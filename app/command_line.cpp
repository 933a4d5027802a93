#include "app/command_line.h"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "app/batch/slurm.h"
#include "app/cli/arguments.h"
#include "app/cli/exit_status.h"
#include "app/perform.h"
#include "app/terminal/program_context.h"
#include "app/terminal/status_line.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

void print_out(const std::string& text) {
  // An output named /dev/stdout may have been written there through another descriptor.
  std::fseek(stdout, 0, SEEK_END);
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.empty() && text.back() != '\n') std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw InputError("cannot write to standard output");
  }
}

// A terminal shows both streams, and gets each notice once.
void print_notices(const Performed& done) {
  if (!done.asks_for_json && isatty(STDOUT_FILENO) != 0) return;
  for (const std::string& notice : done.notices) {
    fmt::print(stderr, "flitcube: note: {}\n", notice);
  }
}

int execute(const std::vector<Command>& commands, const Command& command,
            const std::vector<std::string>& arguments, unsigned threads, Json& declarations) {
  std::optional<StatusLine> status(command.name);
  Performed done = perform(commands, command, arguments,
                           [threads](Invocation& invocation) { invocation.threads = threads; });
  const std::string printed = done.asks_for_json ? json_text(done.json) : std::move(done.text);
  status.reset();
  print_notices(done);
  print_out(printed);
  declarations = std::move(done.declarations);
  return done.ok ? 0 : kCheckFailed;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

std::string help_on(const std::vector<Command>& commands, const std::string& topic) {
  return lower_case(topic) == "settings" ? settings_help()
                                         : command_help(find_command(commands, topic));
}

int dispatch(const std::vector<Command>& commands, const std::vector<std::string>& words,
             unsigned threads, Json& declarations) {
  if (words.empty()) {
    std::fputs(program_help(commands).c_str(), stderr);
    return kBadInput;
  }
  const std::vector<std::string> rest(words.begin() + 1, words.end());
  if (words[0] == "--version") {
    print_out("flitcube " FLITCUBE_VERSION);
  } else if (words[0] == "--slurm-task" && rest.size() == 1) {
    run_slurm_task(rest[0]);
  } else if (words.size() > 2 && words.end()[-2] == kInBatchOption) {
    const auto share =
        static_cast<unsigned>(parse_integer(words.back(), kInBatchOption, 1, CPU_SETSIZE));
    const InputStamps& inputs = record_inputs();
    const int status = dispatch(commands, {words.begin(), words.end() - 2}, share, declarations);
    print_out(json_text(inputs));
    print_out(json_text(declarations));
    return status;
  } else if (words[0] == "help" || asks_for_help(words[0])) {
    print_out(rest.empty() ? program_help(commands) : help_on(commands, rest[0]));
  } else if (std::ranges::any_of(rest, asks_for_help)) {
    print_out(command_help(find_command(commands, words[0])));
  } else {
    return execute(commands, find_command(commands, words[0]), rest, threads, declarations);
  }
  return 0;
}

}  // namespace

int run_command_line(const std::vector<Command>& commands,
                     const std::vector<std::string>& arguments) {
  try {
    Json declarations;
    return dispatch(commands, arguments, usable_processors(), declarations);
  } catch (const std::bad_alloc&) {
    std::fputs("flitcube: out of memory; try a smaller network, or fewer bytes\n", stderr);
    return kBadInput;
  } catch (const std::logic_error& error) {
    std::fprintf(stderr, "flitcube: internal error: %s\n", error.what());
    return kCheckFailed;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "flitcube: %s\n", error.what());
    return kBadInput;
  }
}

}  // namespace flitcube
