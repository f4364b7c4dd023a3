#pragma once

#include <filesystem>

namespace SQLite {
class Database;
}

namespace eyelid::run {

// Renames a damaged database, which must be closed, and its log: a.db becomes a.damaged-1.db, or
// the next number that is free. Returns the new path.
std::filesystem::path SetAside(const std::filesystem::path& file);

// Copies the rows that can still be read from a damaged database into the same tables of a new one.
void Salvage(const std::filesystem::path& damaged, SQLite::Database& fresh);

}  // namespace eyelid::run
