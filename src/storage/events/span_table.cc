#include "storage/events/span_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/database/database.h"

namespace eyelid::storage {

void SpanTable::Add(const std::string& camera, TimeSpan span) {
  if (span.end <= span.start) return;
  Time& end = waiting_[camera][span.start];
  end = std::max(end, span.end);
}

std::vector<TimeSpan> SpanTable::Within(SQLite::Database& database, const std::string& camera,
                                        TimeSpan period) const {
  std::map<Time, Time> ends;
  if (waiting_.contains(camera)) ends = waiting_.at(camera);
  const std::string query =
      fmt::format("SELECT start, until FROM {} WHERE camera = ? AND until > ?", name_);
  for (SQLite::Statement rows = Prepare(database, query.c_str(), camera, period.start.count());
       rows.executeStep();) {
    Time& end = ends[Time(rows.getColumn(0).getInt64())];
    end = std::max(end, Time(rows.getColumn(1).getInt64()));
  }
  std::vector<TimeSpan> spans;
  for (const auto& [start, end] : ends) {
    const TimeSpan cut{.start = std::max(start, period.start), .end = std::min(end, period.end)};
    if (cut.Length() > Time{}) spans.push_back(cut);
  }
  return spans;
}

void SpanTable::Write(SQLite::Database& database, std::optional<Time> since) const {
  const std::string insert = fmt::format(
      "INSERT INTO {} VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET until = max(until, ?3)", name_);
  for (const auto& [camera, spans] : waiting_) {
    for (const auto& [start, end] : spans)
      Prepare(database, insert.c_str(), camera, start.count(), end.count()).exec();
  }
  if (!since) return;
  Prepare(database, fmt::format("DELETE FROM {} WHERE until < ?", name_).c_str(), since->count())
      .exec();
}

}  // namespace eyelid::storage
