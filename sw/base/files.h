#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

// Each function throws InputError, naming the file and the cause.
namespace flitcube {

// Notes the file as an input. A device may give no more than 64 MiB.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);
// The same for a file that flitcube made itself, and that is therefore no input.
std::string read_own_file(const std::filesystem::path& path, std::uint64_t max_bytes);

// All or nothing: an interrupted or failed write leaves the old file as it was.
void write_file(const std::filesystem::path& path, std::string_view content);

// With its parents, unless it exists.
void make_folder(const std::filesystem::path& path);

// So that a long run is refused at its start, not at its end.
void require_writable(const std::filesystem::path& path);

}  // namespace flitcube
