#pragma once

#include <filesystem>

#include "models/rtl/rtl_design.h"

namespace flitcube {

// A shared object that offers models/rtl/shim/verilated_router.h for `design`: a prebuilt one, a
// cached one, or one that is verilated and compiled now. Throws InputError if a tool is missing or
// the RTL does not compile.
std::filesystem::path verilated_library(const RtlDesign& design);

// Puts that object in `folder`. A program finds it in lib/flitcube, beside it or one folder up.
void prebuild(const RtlDesign& design, const std::filesystem::path& folder);

}  // namespace flitcube
