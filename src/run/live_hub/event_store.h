#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "base/log.h"
#include "run/live_hub/records.h"
#include "run/live_hub/span_table.h"

namespace eyelid::run {

struct EventQuery {
  std::optional<std::string> camera;
  int64_t before = INT64_MAX;  // Only events with a lower id are listed.
  int64_t limit = 1000;
};

// Stores a hub's events, cameras, watched time and sleep periods. Changes are held in memory, where
// reads see them, until Flush() has stored them all in one transaction, so a full disk loses
// nothing. If the file proves damaged, it is set aside, and what can still be read is copied to a
// new one.
class EventStore {
 public:
  // The log must outlive it. Throws std::runtime_error.
  EventStore(const std::filesystem::path& folder, const Log& log);
  ~EventStore();

  void Flush();
  [[nodiscard]] bool HoldsEvents() const { return !events_.empty(); }
  // Returns why the last flush failed, or "" if it succeeded.
  [[nodiscard]] const std::string& error() const { return error_; }
  // Returns a message about the last damaged file that was set aside, or "" if there was none.
  [[nodiscard]] const std::string& notice() const { return notice_; }

  // Returns an id greater than any before it.
  int64_t NewId(Time now);
  void Put(const LiveEvent& event) { events_[event.id] = event; }
  void Remove(int64_t id) { events_[id].reset(); }
  std::optional<LiveEvent> Event(int64_t id);
  // Lists events, newest first.
  std::vector<LiveEvent> List(const EventQuery& query);
  // The next four methods see only what has been flushed.
  std::vector<LiveEvent> Pending();  // Events that are open, unfinished or due a clip.
  std::vector<LiveEvent> ConfirmedBefore(Time time);  // At most one batch of events.
  std::vector<LiveEvent> OldestWithFiles();           // At most one batch of events.
  int64_t FileBytes();

  std::vector<CameraRecord> Cameras();
  void Put(const CameraRecord& camera) { cameras_[camera.name] = camera; }
  void RemoveCamera(const std::string& name) { cameras_[name].reset(); }

  void AddWatched(const std::string& camera, TimeSpan span) { watched_.Add(camera, span); }
  void AddSleep(const std::string& camera, TimeSpan span) { sleep_periods_.Add(camera, span); }
  std::vector<TimeSpan> SleepPeriods(const std::string& camera, TimeSpan period);
  // Returns the parts of `period` in which the camera was neither watched nor asleep.
  std::vector<TimeSpan> BlindPeriods(const std::string& camera, TimeSpan period);
  void ForgetWatchedBefore(Time time) { watched_since_ = time; }

 private:
  // Every use of the database goes through this. After damage, `work` is run again on the new file.
  template <typename Work>
  auto WithDatabase(const Work& work);
  template <typename... Values>
  std::vector<LiveEvent> SelectEvents(const char* sql, const Values&... values);
  void Open();
  void ReplaceDamaged(const std::string& cause);
  void Reserve();
  void Write();

  std::filesystem::path file_;
  const Log& log_;
  std::unique_ptr<SQLite::Database> database_;  // Null until it has been opened.
  int64_t last_id_ = 0;
  std::string error_;
  std::string notice_;
  // These maps hold the unflushed changes. An empty value marks a record that is to be removed.
  std::map<int64_t, std::optional<LiveEvent>> events_;
  std::map<std::string, std::optional<CameraRecord>> cameras_;
  SpanTable watched_{"watched"};
  SpanTable sleep_periods_{"naps"};
  std::optional<Time> watched_since_;
};

}  // namespace eyelid::run
