#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/sources/source_files.h"

// The parameters that a designer has added to flitcube_router.
namespace flitcube {

// The names that flitcube_router.sv, or a file that it may include, declares as parameters.
std::vector<std::string> declared_parameters(const SourceFiles& sources);

// The Verilog for a user's `value` of the parameter `name`. It goes into source text, so anything
// but a number or a plain string throws InputError.
std::string parameter_literal(std::string_view name, std::string_view value);

}  // namespace flitcube
