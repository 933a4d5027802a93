#pragma once

#include <filesystem>

#include "models/sources/source_files.h"

namespace flitcube {

// Writes `files` below `folder`, and leaves any others there alone. If one cannot be written, this
// throws InputError, has replaced no file, and leaves no new file or folder behind.
void write_all_or_none(const SourceFiles& files, const std::filesystem::path& folder);

}  // namespace flitcube
