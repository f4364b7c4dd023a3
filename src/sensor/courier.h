#pragma once

#include <atomic>
#include <mutex>

#include "core/clock.h"
#include "core/files.h"
#include "core/log.h"
#include "events/audit.h"
#include "link/link.h"
#include "media/live_stream.h"
#include "sensor/recorder.h"
#include "sensor/sensor_options.h"
#include "sensor/spool.h"
#include "wire/bus.h"

namespace eyelid {

// A live camera's end of the link. It carries questions to the hub however long that is away,
// brings back answers and gates, and meets the hub's requests. Any thread may use it.
class Courier : public CameraEnd {
 public:
  static Membership MembershipOf(const SensorPlan& plan);

  // The arguments must outlive it. Throws std::runtime_error if its folder cannot be used.
  Courier(const SensorPlan& plan, Bus& bus, const Clock& clock, const Log& log);
  // Saves whatever waits.
  ~Courier() override;

  void Send(ToHub message) override;
  std::optional<ToCamera> Receive() override;

  // Call it many times a second.
  void Tick();

  void BeginStretch(Time time, const Opening& opening, Time longest_gap);
  // After the camera has looked at a frame.
  void NoteFrame(const Frame& frame, Doubt doubt, const std::optional<CellScores>& heat,
                 const Audit& audit);
  // With no `trouble`, its file has ended.
  void NoteEnd(const std::string& trouble);
  // Until its next frame, or the next trouble.
  void NoteAsleep();
  void NoteWake(WakeReport report);
  void NoteClipTrouble(const std::string& trouble);
  void NoteBytes(size_t bytes) { stream_bytes_ += static_cast<int64_t>(bytes); }
  void Record(const Reel::Format& format, Reel::Piece piece);

  bool HasOrders();
  [[nodiscard]] uint64_t boot() const { return status_.boot; }

 private:
  void Read(const Post& post);
  void Handle(Reply reply);
  void Handle(WantGlimpse /*want*/);
  void Handle(const WantFootage& want);
  void Handle(Resend /*request*/) { spool_.Rewind(); }
  void Handle(Orders orders);
  void Keep(const TrackUpdate& update);
  void Save(Time before);
  void Report(Time now);
  void Dispatch();
  void Publish(UpLetter letter);

  const SensorPlan& plan_;
  Bus& bus_;
  const Clock& clock_;
  const Log& log_;
  Topics topics_;
  std::string id_;
  FolderLock folder_;
  std::atomic<int64_t> stream_bytes_ = 0;

  std::mutex mutex_;
  Spool spool_;
  Recorder recorder_;
  Status status_;
  Status reported_;
  Periodic report_;
  Periodic save_;
  std::string stream_trouble_ = "Connecting.";
  std::string clip_trouble_;
  std::string disk_trouble_;
  Span nap_;
  Time origin_{};
  Time longest_gap_{};
  Frame latest_;
  Time latest_at_{};  // By the clock.
  Time glimpsed_{};
  std::optional<CellScores> heat_;
  std::map<uint64_t, Time> asked_;  // The times of the latest questions.

  int64_t session_ = 0;
  bool hub_online_ = false;
  bool introduced_ = false;  // The hub has been sent a status since it came online.
  Time behind_at_{};         // When the hub last had work to catch up on.
  Time answered_at_{};       // When an answer last came, or none was awaited.
  Periodic complaint_;
  int gate_version_ = 0;
  std::optional<GateUpdate> newest_gate_;  // Until the camera takes it.
  std::map<uint64_t, Answer> answers_;
  std::string unsaved_orders_;
  std::optional<WantFootage> wanted_footage_;
  std::optional<Span> served_;  // The last request that was met.
  Periodic serving_again_{30s};
};

}  // namespace eyelid
