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
  int64_t before = INT64_MAX;  // An id.
  int64_t limit = 1000;
};

// A hub's events, cameras, watched time and naps. Changes are held in memory, where reads see them,
// until Flush() has stored them all in one transaction. So a full disk loses nothing.
// Whenever the file proves damaged, it is set aside, and a new one gets what can still be read.
class EventStore {
 public:
  // The log must outlive it. Throws std::runtime_error.
  EventStore(const std::filesystem::path& folder, const Log& log);
  ~EventStore();

  void Flush();
  [[nodiscard]] bool HoldsEvents() const { return !events_.empty(); }
  // Why the last flush failed, if it did.
  [[nodiscard]] const std::string& error() const { return trouble_; }
  // About the last file that was set aside, if any has been.
  [[nodiscard]] const std::string& notice() const { return notice_; }

  // Later than any before it.
  int64_t NewId(Time now);
  void Put(const LiveEvent& event) { events_[event.id] = event; }
  void Remove(int64_t id) { events_[id].reset(); }
  std::optional<LiveEvent> Event(int64_t id);
  // The newest first.
  std::vector<LiveEvent> List(const EventQuery& query);
  // These go by what has been flushed.
  std::vector<LiveEvent> Pending();  // They are open or unfinished, or lack a clip.
  std::vector<LiveEvent> ConfirmedBefore(Time time);  // A batch of them.
  std::vector<LiveEvent> OldestWithFiles();           // A batch of them.
  int64_t FileBytes();

  std::vector<CameraRecord> Cameras();
  void Put(const CameraRecord& camera) { cameras_[camera.name] = camera; }
  void RemoveCamera(const std::string& name) { cameras_[name].reset(); }

  void AddWatched(const std::string& camera, TimeSpan span) { watched_.Add(camera, span); }
  void AddSleep(const std::string& camera, TimeSpan span) { naps_.Add(camera, span); }
  std::vector<TimeSpan> SleepPeriods(const std::string& camera, TimeSpan period);
  // The parts of `period` in which the camera was neither watched nor asleep.
  std::vector<TimeSpan> BlindPeriods(const std::string& camera, TimeSpan period);
  void ForgetWatchedBefore(Time time) { watched_since_ = time; }

 private:
  // Every use of the database is within this. After damage, `work` is run again on the new one.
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
  std::string trouble_;
  std::string notice_;
  // Nothing stands for one that is to be removed.
  std::map<int64_t, std::optional<LiveEvent>> events_;
  std::map<std::string, std::optional<CameraRecord>> cameras_;
  SpanTable watched_{"watched"};
  SpanTable naps_{"naps"};
  std::optional<Time> watched_since_;
};

}  // namespace eyelid::run
