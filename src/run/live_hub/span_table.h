#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

namespace SQLite {
class Database;
}

namespace eyelid::run {

// One of the journal's tables of cameras' stretches of time, and the changes that wait for it.
class SpanTable {
 public:
  explicit SpanTable(const char* name) : name_(name) {}

  // One with the same start is made longer.
  void Add(const std::string& camera, TimeSpan span);
  // Cut to the period, and in order.
  std::vector<TimeSpan> Within(SQLite::Database& database, const std::string& camera,
                               TimeSpan period) const;

  // Also forgets those that ended before `since`.
  void Write(SQLite::Database& database, std::optional<Time> since) const;
  void Clear() { waiting_.clear(); }
  [[nodiscard]] bool empty() const { return waiting_.empty(); }

 private:
  const char* name_;
  std::map<std::string, std::map<Time, Time>> waiting_;  // Ends by starts.
};

}  // namespace eyelid::run
