#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "base/log.h"
#include "pipeline/events/observation.h"
#include "storage/events/camera_record.h"
#include "storage/events/event_ids.h"
#include "storage/events/span_table.h"

namespace eyelid::storage {

class EventTables;

// The paths of a hub's media are relative both to its folder and to the dashboard's root.
inline std::string SnapshotPath(int64_t event) {
  return "snapshots/" + std::to_string(event) + ".jpg";
}
inline std::string ClipPath(int64_t event) { return "clips/" + std::to_string(event) + ".mp4"; }

// Returns the footage for a live event's clip, if a clip is due and has not been requested.
std::optional<TimeSpan> ClipWanted(const pipeline::Event& event);

struct EventQuery {
  std::optional<std::string> camera;
  int64_t before = INT64_MAX;  // Only events with a lower id are listed.
  int64_t limit = 1000;
};

// Stores a hub's events, observations, cameras, watched time and sleep periods. Changes are held in
// memory, where reads see them, until Flush() has stored them all in one transaction, so a full
// disk loses no event. If the file proves damaged, it is set aside, and what can still be read is
// copied to a new one.
class HubStore {
 public:
  // The log must outlive it. Throws std::runtime_error.
  HubStore(const std::filesystem::path& folder, const Log& log);
  ~HubStore();

  void Flush();
  [[nodiscard]] bool HoldsEvents() const { return !events_.empty(); }
  // Returns why the last flush failed, or "" if it succeeded.
  [[nodiscard]] const std::string& error() const { return error_; }
  // Returns a message about the last damaged file that was set aside, or "" if there was none.
  [[nodiscard]] const std::string& notice() const { return notice_; }

  int64_t NewEventId(Time now) { return ids_.Next(now); }
  void Put(const pipeline::Event& event) { events_[event.id] = event; }
  void Remove(int64_t id) { events_[id].reset(); }
  std::optional<pipeline::Event> Event(int64_t id);
  // Lists events, newest first.
  std::vector<pipeline::Event> List(const EventQuery& query);
  // The next four methods see only what has been flushed.
  std::vector<pipeline::Event> Pending();  // Those that are open, unfinished or due a clip.
  std::vector<pipeline::Event> ConfirmedBefore(Time time);  // At most one batch of events.
  std::vector<pipeline::Event> OldestWithFiles();           // At most one batch of events.
  int64_t FileBytes();

  // `labels` are those that the observation refers to, and must outlive the store.
  void AddObservation(const std::string& camera, Time received, pipeline::Observation observation,
                      std::span<const vision::Label> labels);
  // Deletes the oldest observations: those received before `time`, and then others until the rest
  // fit in `max_bytes`. A large excess takes several calls. Returns the size of those that will
  // stay.
  int64_t PruneObservations(Time time, int64_t max_bytes);

  // Each camera's checkpoint comes with its unfinished event.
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
  struct HeldObservation {
    std::string camera;
    Time received{};
    pipeline::Observation observation;
    std::span<const vision::Label> labels;
  };

  // Every use of the database goes through this. After damage, `work` is run again on the new file.
  template <typename Work>
  auto WithDatabase(const Work& work);
  template <typename... Values>
  std::vector<pipeline::Event> SelectEvents(const char* sql, const Values&... values);
  void Open();
  void ReplaceDamaged(const std::string& cause);
  void Reserve();
  bool PruneBatch(Time time, int64_t max_bytes);  // Returns whether it deleted any.
  void Write();

  std::filesystem::path file_;
  const Log& log_;
  std::unique_ptr<SQLite::Database> database_;  // Null until it has been opened.
  std::unique_ptr<EventTables> tables_;
  EventIds ids_;
  std::optional<int64_t> observation_bytes_;  // Empty until they have been added up.
  std::string error_;
  std::string notice_;
  // These maps hold the unflushed changes. An empty value marks a record that is to be removed.
  std::map<int64_t, std::optional<pipeline::Event>> events_;
  std::map<std::string, std::optional<CameraRecord>> cameras_;
  std::vector<HeldObservation> observations_;
  SpanTable watched_{"watched"};
  SpanTable sleep_periods_{"sleep_periods"};
  std::optional<Time> watched_since_;
};

}  // namespace eyelid::storage
