#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Digests that are the same for every compiler and machine, and so can be stored.
namespace flitcube {

// Sixteen hexadecimal digits.
std::string text_digest(std::string_view text);

// Differs whenever the bytes of a file do, or the names in a folder, or whether there is anything
// at `path`. Empty for a pipe or device, which cannot be read twice.
std::string content_stamp(const std::filesystem::path& path);

}  // namespace flitcube
