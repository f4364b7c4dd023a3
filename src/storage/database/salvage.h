#pragma once

#include <filesystem>
#include <span>

#include "storage/database/database.h"

namespace eyelid::storage {

// Renames a damaged database, which must be closed, and its log: a.db becomes a.damaged-1.db, or
// the next number that is free. Returns the new path.
std::filesystem::path SetAside(const std::filesystem::path& file);

// Makes a new database at `file`, with the rows that can still be read from a damaged one. It has
// the same format, which is one of `formats`. If that cannot be read, no file is made.
void Salvage(const std::filesystem::path& damaged, const std::filesystem::path& file,
             std::span<const Schema> formats);

}  // namespace eyelid::storage
