#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/context.h"

namespace flitcube {

// Texts by their relative paths.
using SourceFiles = std::map<std::string, std::string>;

// The files that cmake/rtl.cmake builds into the library, by their paths in the checkout.
SourceFiles shipped_files();

// The shipped files directly in `folder`, by their names.
SourceFiles shipped_folder(const std::string& folder);

// The Verilog files directly in a designer's `rtl_dir`; the shipped ones if that is empty.
SourceFiles router_sources(const std::filesystem::path& rtl_dir,
                           const Context& context = kNoContext);

// The paths that a tool is given, below `folder`: packages first, and no include files.
std::vector<std::string> compile_order(const SourceFiles& files, const std::string& folder);

// Every `from`, in each file.
void replace_all(SourceFiles& files, std::string_view from, std::string_view to);

// A tool's message about copies in `folder`, made to name the files in `rtl_dir`.
std::string naming_originals(const std::string& message, const std::string& folder,
                             const std::filesystem::path& rtl_dir);

// Differs whenever a name or a text does.
std::string fingerprint(const SourceFiles& files);

void write_sources(const SourceFiles& files, const std::filesystem::path& folder);

}  // namespace flitcube
