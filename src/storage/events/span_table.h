#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

namespace SQLite {
class Database;
}

namespace eyelid::storage {

// A hub's table of each camera's time spans, with the changes that are not yet written.
class SpanTable {
 public:
  explicit SpanTable(const char* name) : name_(name) {}

  // If a span with the same start exists, it is extended.
  void Add(const std::string& camera, TimeSpan span);
  // Returns the camera's spans in order, clipped to `period`.
  std::vector<TimeSpan> Within(SQLite::Database& database, const std::string& camera,
                               TimeSpan period) const;

  // Writes the waiting changes, and deletes the spans that ended before `since`.
  void Write(SQLite::Database& database, std::optional<Time> since) const;
  void Clear() { waiting_.clear(); }
  [[nodiscard]] bool empty() const { return waiting_.empty(); }

 private:
  const char* name_;
  // Each camera's span ends, keyed by their starts.
  std::map<std::string, std::map<Time, Time>> waiting_;
};

}  // namespace eyelid::storage
