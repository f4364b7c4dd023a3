#pragma once

#include <mutex>
#include <set>

#include "run/live_hub/camera_session.h"
#include "run/live_hub/live_options.h"
#include "run/live_hub/training_worker.h"

namespace eyelid::run {

// Feeds each live camera's analyser from its queue. It passes the requests to the teacher in a fair
// order, and handles the events, clips, notifications and training that follow. Any thread may use
// it.
class LiveHub {
 public:
  // Either bus may be null. They must outlive the hub.
  struct Buses {
    transport::Bus* local = nullptr;
    transport::Bus* broker = nullptr;
  };
  static transport::ClientOptions ClientOptionsFor(const std::string& hub);

  // `local_cameras` names the cameras on the local bus. The teacher, the clock and the log must
  // outlive it. Throws, saying what to fix.
  LiveHub(vision::Teacher& teacher, const ScanOptions& shared, const LiveOptions& live, Buses buses,
          const std::vector<std::string>& local_cameras, const Clock& clock, const Log& log);
  ~LiveHub();

  // Handles received messages and periodic work. It is quick; call it many times a second.
  void Poll();
  // Handles the most urgent request, and returns whether there was one. Several threads may call it
  // at once, and each then serves a different camera.
  bool ProcessNextRequest();
  // Returns whether training and clip transcoding have caught up.
  [[nodiscard]] bool Idle() const { return trainer_.idle() && media_store_.idle(); }

  HubReport Report(bool with_blind);
  std::vector<pipeline::Event> Events(const storage::EventQuery& query);
  // These throw std::out_of_range for an unknown id, and std::invalid_argument for a refused
  // change.
  std::optional<Preview> LatestPreview(const std::string& camera_id);
  void EditZones(const std::string& camera_id, std::optional<std::vector<vision::Zone>> zones);
  void RemoveCamera(const std::string& camera_id);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

 private:
  struct Connection {
    transport::Bus* bus = nullptr;
    bool remote = false;
    int64_t session = 0;
  };

  CameraSession& AddSession(const storage::CameraRecord& record,
                            std::span<const pipeline::Event> pending_events);
  void Resume(const std::vector<std::string>& local_cameras);
  void PollConnection(Connection& connection);
  void Read(const Connection& connection, const transport::Message& bus_message);
  void Deliver(const Connection& connection, const std::string& id, UplinkMessage message);
  void RepublishState();
  void Refuse(const std::string& id, const std::string& cause);
  std::vector<std::string> Problems();
  // Calls `work` with the lock released, while no other thread takes the session's requests.
  void Unlocked(const CameraSession& session, std::unique_lock<std::mutex>& lock,
                const std::function<void()>& work);
  void RunTeacher(CameraSession& session, const pipeline::DetectRequest& request,
                  std::unique_lock<std::mutex>& lock);

  ScanOptions shared_;
  LiveOptions live_;
  Buses buses_;
  const Clock& clock_;
  const Log& log_;
  vision::Teacher& teacher_;
  vision::LabelFilter wanted_;
  std::vector<FindTerm> terms_;
  transport::Topics topics_;
  FolderLock folder_;
  TrainingWorker trainer_;

  std::mutex mutex_;
  storage::HubStore store_;
  MediaStore media_store_;
  Notifier notifier_;
  HubContext context_;
  std::vector<Connection> connections_;
  std::map<std::string, CameraSession> sessions_;  // Keyed by camera id.
  std::set<const CameraSession*> busy_sessions_;
  int64_t zone_edits_ = 0;
  int64_t refused_ = 0;
  double teacher_s_ = 0;
  std::string teacher_error_;
  // The problems at the last poll, all of which have been logged.
  std::vector<std::string> problems_;
  IntervalTimer poll_timer_{250ms};
  IntervalTimer flush_timer_{30s};
  IntervalTimer refusal_log_timer_{60s};
  // Limits the logging of frames on which the teacher fails.
  IntervalTimer failure_log_timer_{60s};
};

}  // namespace eyelid::run
