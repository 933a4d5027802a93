#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "sw/base/context.h"

namespace flitcube {

// `kind`, then a digest of `key`.
std::string cache_entry_name(const std::string& kind, const std::string& key);

// The folder that the user's cache holds for `key`, which must cover all that the contents depend
// on. If there is none, or it has changed in any way since, `fill` fills an empty one, which is
// kept only if it returns. Of several processes that want one entry, one fills it and the others
// wait.
std::filesystem::path cached_folder(const std::string& kind, const std::string& key,
                                    const std::function<void(const std::filesystem::path&)>& fill,
                                    const Context& context = kNoContext);

std::string read_cached(const std::filesystem::path& file);

// For a build that is kept outside the cache: a second file beside it tells if it is still whole.
void copy_with_stamp(const std::filesystem::path& from, const std::filesystem::path& to);
bool matches_its_stamp(const std::filesystem::path& file);

}  // namespace flitcube
