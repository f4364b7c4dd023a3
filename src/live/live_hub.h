#pragma once

#include <mutex>
#include <set>

#include "hub/hub.h"
#include "link/local_link.h"
#include "live/desk.h"
#include "live/live_options.h"
#include "live/trainer.h"

namespace eyelid {

// The hub's loop, put to work for live cameras: it gives their questions to the loop in a fair
// order, and sees to all that follows from the answers. Any thread may use it.
class LiveHub {
 public:
  // Either may be null. They must outlive it.
  struct Buses {
    Bus* local = nullptr;
    Bus* broker = nullptr;
  };
  static Membership MembershipOf(const std::string& hub);

  // `local_cameras` are the names of those on the local bus. The teacher, the clock and the log
  // must outlive it. Throws, saying what to fix.
  LiveHub(Teacher& teacher, const ScanOptions& shared, const LiveOptions& live, Buses buses,
          const std::vector<std::string>& local_cameras, const Clock& clock, const Log& log);
  ~LiveHub();

  // Deals with what has come and what is due. It is quick; call it many times a second.
  void Attend();
  // Deals with the most pressing question, if there is any. Several threads may, each for another
  // camera.
  bool Teach();
  // Whether training and the making of clips have caught up.
  [[nodiscard]] bool Idle() const { return trainer_.idle() && archive_.idle(); }

  HubReport Report(bool with_blind);
  std::vector<LiveEvent> Events(const EventQuery& query);
  // These throw std::out_of_range for an unknown id, and std::invalid_argument with a refusal.
  std::optional<Glimpse> Picture(const std::string& camera_id);
  void EditZones(const std::string& camera_id, std::optional<std::vector<Zone>> zones);
  void RemoveCamera(const std::string& camera_id);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

 private:
  struct Line {
    Bus* bus = nullptr;
    bool remote = false;
    int64_t session = 0;
  };

  Desk& Seat(const CameraRecord& record, std::span<const LiveEvent> unsettled);
  void Resume(const std::vector<std::string>& local_cameras);
  void Listen(Line& line);
  void Read(const Line& line, const Post& post);
  void Deliver(const Line& line, const std::string& id, UpLetter letter);
  void Greet();
  void Refuse(const std::string& id, const std::string& cause);
  std::vector<std::string> Problems();
  void Ask(Desk& desk, Question question, std::unique_lock<std::mutex>& lock);

  ScanOptions shared_;
  LiveOptions live_;
  Buses buses_;
  const Clock& clock_;
  const Log& log_;
  Teacher& teacher_;
  Wanted wanted_;
  std::vector<Term> terms_;
  Topics topics_;
  FolderLock folder_;
  Trainer trainer_;

  std::mutex mutex_;
  Journal journal_;
  Archive archive_;
  Announcer announcer_;
  Office office_;
  std::vector<Line> lines_;
  std::map<std::string, Desk> desks_;  // By id.
  std::set<const Desk*> being_taught_;
  int64_t zone_edits_ = 0;
  int64_t refused_ = 0;
  double teacher_s_ = 0;
  std::string teacher_trouble_;
  std::vector<std::string> problems_;  // As last logged.
  Periodic tending_{250ms};
  Periodic flushing_{30s};
  Periodic complaining_{60s};
  Periodic blaming_{60s};  // Of frames on which the teacher fails.
};

}  // namespace eyelid
