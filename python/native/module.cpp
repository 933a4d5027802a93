// flitcube._native: the commands, as the program has them.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdlib>
#include <system_error>

#include "app/batch/run_record.h"
#include "app/commands/commands.h"
#include "app/perform.h"
#include "python/native/call.h"
#include "python/native/functions.h"
#include "python/native/handles.h"
#include "sw/base/input_error.h"

// SystemC's library refers to this, and nothing calls it.
extern "C" PYBIND11_EXPORT int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

namespace flitcube::python {
namespace {

const std::vector<Command>& commands() {
  static const std::vector<Command> all = all_commands();
  return all;
}

pybind11::dict describe(const Command& command) {
  using namespace pybind11::literals;
  pybind11::list options;
  for (const Option& option : options_of(command)) {
    const ValueForm& form = option.form;
    options.append(pybind11::dict(
        "name"_a = option.name, "help"_a = option.help, "placeholder"_a = form.placeholder,
        "lines"_a = form.lines, "default"_a = form.fallback, "file_prefix"_a = form.file_prefix,
        "is_flag"_a = option.kind == Option::Kind::kFlag,
        "repeats"_a = option.kind == Option::Kind::kRepeated, "is_required"_a = option.is_required,
        "is_input"_a = form.file == FileRole::kInput,
        "is_output"_a = form.file == FileRole::kOutput));
  }
  return pybind11::dict("name"_a = command.name, "summary"_a = command.summary,
                        "runs_others"_a = command.runs_others, "options"_a = options);
}

// Beside the engines, the tools that look into RTL have simulations of their own.
bool needs_systemc(const Command& command, const Invocation& invocation) {
  return !command.runs_others && (invocation.config.engine != Engine::kFast ||
                                  invocation.shared().energy || command.abilities.reads_rtl);
}

pybind11::tuple perform_command(const std::string& name, const std::vector<std::string>& arguments,
                                const pybind11::dict& functions) {
  std::string json;
  std::string text;
  Caller caller;
  caller.run([&, own = own_functions(functions)] {
    const Command& command = find_command(commands(), name);
    std::unique_lock<std::recursive_timed_mutex> alone;
    Performed done = perform(commands(), command, arguments, [&](Invocation& invocation) {
      invocation.threads = usable_processors();
      invocation.functions = own;
      if (needs_systemc(command, invocation)) alone = caller.enter_systemc();
    });
    json = json_text(done.json);
    text = std::move(done.text);
  });
  return pybind11::make_tuple(json, pybind11::bytes(text));
}

// A message may quote bytes of a file that are no UTF-8.
void raise_as(PyObject* type, const std::string& message) {
  PyErr_SetObject(type, pybind11::bytes(message).attr("decode")("utf-8", "replace").ptr());
}

PyObject* input_error = nullptr;

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as(input_error, error.what());
  } catch (const std::system_error& error) {
    raise_as(PyExc_OSError, error.what());
  } catch (const std::logic_error& error) {
    raise_as(PyExc_RuntimeError, std::string("internal error: ") + error.what());
  }
}

}  // namespace
}  // namespace flitcube::python

PYBIND11_MODULE(_native, module) {
  using namespace flitcube;
  using namespace flitcube::python;
  Caller::note_main_thread();
  input_error = PyErr_NewExceptionWithDoc(
      "flitcube.InputError", "Something that the caller can put right.", PyExc_ValueError, nullptr);
  module.add_object("InputError", input_error);
  pybind11::register_local_exception_translator(translate);

  module.attr("version") = FLITCUBE_VERSION;
  module.attr("own_routing") = kListedRouting;
  module.attr("own_pattern") = kOwnPattern;
  module.def("name_program", [](const std::string& path) { own_program() = path; });
  module.def("commands", [] {
    pybind11::list all;
    for (const Command& command : commands()) all.append(describe(command));
    return all;
  });
  module.def("handle_command", [] { return describe(handle_command()); });
  module.def("perform", perform_command);
  bind_handles(module);
}
