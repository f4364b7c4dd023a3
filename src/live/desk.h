#pragma once

#include "live/backlog.h"
#include "live/registrar.h"
#include "live/triage.h"
#include "track/tracker.h"

namespace eyelid {

// A hub's end of the link to one live camera, and all that it knows of that camera.
class Desk {
 public:
  // `unsettled` are its events that the journal calls so. The office and the bus must outlive it.
  // Throws std::invalid_argument if the config's zones do not fit the teacher.
  Desk(CameraRecord record, std::vector<Zone> config_zones, std::span<const LiveEvent> unsettled,
       const Office& office, Bus& bus);

  void Take(Parcel parcel);
  void Take(Status status);
  void Take(Farewell /*will*/) { online_ = false; }
  // Throws std::runtime_error if its picture is damaged.
  void Take(Glimpse glimpse);
  void Take(const Footage& footage);
  void SetGate(std::optional<Gate> gate, int gates_trained);
  // Call it several times a second.
  void Tend();

  // These steps deal with the backlog's first question. The last is either of Conclude and Decline.
  Triage::Fate Judge(Question& question);
  TrackChanges Follow(const Question& question, std::span<const Finding> findings);
  void Conclude(const Observation& observation);
  // With no fate, it was damaged or the teacher cannot answer it.
  void Decline(std::optional<Triage::Fate> fate);
  // In place of those, when the teacher has failed. See Backlog::NoteFailure.
  void NoteFailure(std::optional<bool> teacher_passed);

  // With nothing, the config's. Throws std::invalid_argument, and changes nothing.
  void EditZones(std::optional<std::vector<Zone>> zones);
  // Ends its events for good.
  void Retire() { registrar_.File(chronicle_.End()); }
  // Asks the camera for a fresh one too.
  std::optional<Glimpse> LatestPicture();
  [[nodiscard]] CameraReport Report() const;
  // Each of the last day.
  [[nodiscard]] std::vector<Span> Blind() const;
  [[nodiscard]] std::vector<Span> Naps() const;

  [[nodiscard]] const CameraRecord& record() const { return record_; }
  [[nodiscard]] const Backlog& backlog() const { return backlog_; }
  [[nodiscard]] const Zoning& zoning() const { return zoning_; }
  [[nodiscard]] const Census& tally() const { return tally_; }
  [[nodiscard]] bool learns() const { return status_.mode == GateMode::kLearned; }
  [[nodiscard]] bool online() const { return online_; }
  Registrar& registrar() { return registrar_; }

 private:
  [[nodiscard]] const std::vector<Zone>& zones() const {
    return record_.edit ? record_.edit->zones : config_zones_;
  }
  [[nodiscard]] CameraState state() const {
    return online_ ? status_.state : CameraState::kOffline;
  }
  [[nodiscard]] std::string Trouble() const;
  [[nodiscard]] Span Listed() const;
  [[nodiscard]] int64_t StillToCome() const;
  [[nodiscard]] Time Lag() const;
  // Returns since when no answer has been missing.
  Time NoteWatchedUpToFirst();
  void Finish(Reply reply);
  void IssueOrders();
  void AskForFootage();
  void Send(DownLetter letter);
  void Describe();

  CameraRecord record_;
  std::string id_;
  std::vector<Zone> config_zones_;
  const Office& office_;
  Bus& bus_;
  Time since_;

  Status status_;
  bool online_ = false;
  bool was_online_ = false;  // When it was last tended.
  Time heard_{};
  Time skew_{};       // Of its clock.
  Time watching_at_;  // When it was last known to be, or to have questions waiting.
  Census tally_;
  std::optional<Glimpse> picture_;
  Periodic glimpsing_{1s};

  Zoning zoning_;
  bool enrolled_ = false;  // The trainer has said whether there is a gate.
  int gates_trained_ = 0;
  std::string orders_;
  Periodic ordering_{3s};

  Backlog backlog_;
  std::optional<Time> reached_;  // The time of the last frame dealt with.
  Time busy_at_{};               // When that was, or footage last came.
  Triage triage_;
  Tracker tracker_;
  std::optional<Time> last_answer_;  // The time of its frame.
  Cells subjects_;                   // In that frame.
  bool unsettled_ = true;            // As in Triage::Circumstances, or not known.
  Chronicle chronicle_;
  Occupancy occupancy_;
  Registrar registrar_;
};

}  // namespace eyelid
