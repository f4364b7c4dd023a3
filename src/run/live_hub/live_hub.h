#pragma once

#include <mutex>
#include <set>

#include "pipeline/hub/hub.h"
#include "pipeline/messages/local_link.h"
#include "run/live_hub/camera_session.h"
#include "run/live_hub/live_options.h"
#include "run/live_hub/training_worker.h"

namespace eyelid::run {

// The hub's loop, put to work for live cameras: it gives their questions to the loop in a fair
// order, and sees to all that follows from the answers. Any thread may use it.
class LiveHub {
 public:
  // Either may be null. They must outlive it.
  struct Buses {
    transport::Bus* local = nullptr;
    transport::Bus* broker = nullptr;
  };
  static transport::ClientOptions ClientOptionsFor(const std::string& hub);

  // `local_cameras` are the names of those on the local bus. The teacher, the clock and the log
  // must outlive it. Throws, saying what to fix.
  LiveHub(vision::Teacher& teacher, const ScanOptions& shared, const LiveOptions& live, Buses buses,
          const std::vector<std::string>& local_cameras, const Clock& clock, const Log& log);
  ~LiveHub();

  // Deals with what has come and what is due. It is quick; call it many times a second.
  void Poll();
  // Deals with the most pressing question, if there is any. Several threads may, each for another
  // camera.
  bool ProcessNextRequest();
  // Whether training and the making of clips have caught up.
  [[nodiscard]] bool Idle() const { return trainer_.idle() && media_store_.idle(); }

  HubReport Report(bool with_blind);
  std::vector<LiveEvent> Events(const EventQuery& query);
  // These throw std::out_of_range for an unknown id, and std::invalid_argument with a refusal.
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

  CameraSession& AddSession(const CameraRecord& record, std::span<const LiveEvent> unsettled);
  void Resume(const std::vector<std::string>& local_cameras);
  void Listen(Connection& line);
  void Read(const Connection& line, const transport::Message& post);
  void Deliver(const Connection& line, const std::string& id, UplinkMessage letter);
  void Greet();
  void Refuse(const std::string& id, const std::string& cause);
  std::vector<std::string> Problems();
  void Ask(CameraSession& session, pipeline::DetectRequest request,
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
  EventStore event_store_;
  MediaStore media_store_;
  Notifier notifier_;
  HubContext context_;
  std::vector<Connection> lines_;
  std::map<std::string, CameraSession> sessions_;  // By id.
  std::set<const CameraSession*> being_taught_;
  int64_t zone_edits_ = 0;
  int64_t refused_ = 0;
  double teacher_s_ = 0;
  std::string teacher_trouble_;
  std::vector<std::string> problems_;  // As last logged.
  IntervalTimer tending_{250ms};
  IntervalTimer flushing_{30s};
  IntervalTimer complaining_{60s};
  IntervalTimer blaming_{60s};  // Of frames on which the teacher fails.
};

}  // namespace eyelid::run
