#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/labels.h"
#include "core/wall_clock.h"
#include "core/zones.h"
#include "events/audit.h"
#include "events/event.h"
#include "events/observation.h"
#include "events/still_events.h"

namespace eyelid {

// Paths are from the output folder, and empty where there is no such file.
struct EventFiles {
  std::string snapshot;
  std::string clip;
  Time clip_start{};  // In the source file.
};

struct ReportedEvent : Event {
  EventFiles files;
};

struct FileResult {
  std::string name;  // From the root of the scan.
  std::string camera;
  bool is_picture = false;
  double frame_rate = 0;
  std::optional<WallClock> start;
  std::vector<Span> scanned;  // Between these are gaps in the recording.
  std::vector<Observation> log;
  std::vector<ReportedEvent> events;
  std::string failure;  // Empty if it was read. Events from before a failure are kept.
  std::vector<std::string> warnings;
  // The gate passed over this picture, and no neighbour or second pass brought it back. It was
  // shown to the teacher all the same unless the user allowed skipping.
  bool passed_over = false;
  bool recovered = false;  // The gate passed over it at first, and it was shown later.

  [[nodiscard]] bool Skipped() const { return passed_over && log.empty(); }
  [[nodiscard]] bool HasEvent() const;
  [[nodiscard]] Time Footage() const;
};

struct CameraResult {
  std::string name;
  std::string view;  // A picture of what it sees, from the output folder.
  std::vector<Scenery> scenery;
  std::vector<Fixture> fixtures;
  std::vector<Zone> zones;
};

// How one camera's gate, for video or for pictures, has fared.
struct GateResult {
  std::string camera;
  Medium medium = Medium::kVideo;
  std::string warmed_by;  // The stored camera whose gate it started from, if any.
  std::string kept_as;    // Its name in the data folder, if it is kept.
  int trained = 0;
  int refused = 0;
  int distilled = 0;
  std::optional<float> threshold;
  bool fine = false;
  Doubt doubt = Doubt::kNone;  // Now.
  int64_t analysed = 0;
  int64_t taught = 0;
  Audit audit;
};

enum class ScanState : uint8_t { kRunning, kFinished, kInterrupted };

// Everything that a scan has found so far. Every output is written from this.
struct ScanResults {
  ScanState state = ScanState::kRunning;
  std::string root;
  std::string teacher;
  std::vector<Label> labels;
  std::string looked_for;
  std::optional<double> recall;  // What the gates aim for, if they are learned ones.
  bool may_skip_pictures = false;

  std::vector<FileResult> files;
  std::vector<CameraResult> cameras;
  std::vector<GateResult> gates;
  std::vector<std::string> notices;  // Trouble that lost no footage, as with the data folder.
  int64_t files_listed = 0;
  int64_t files_ignored = 0;  // In folders, and not named like a video or a picture.

  int64_t frames_decoded = 0;
  int64_t frames_analysed = 0;
  int64_t frames_taught = 0;
  int64_t close_looks = 0;
  bool in_second_pass = false;
  int64_t second_pass_files = 0;
  int64_t second_pass_calls = 0;
  int64_t second_pass_events = 0;
  double wall_s = 0;
  double decode_s = 0;
  double gate_s = 0;
  double teacher_s = 0;
  double training_s = 0;

  [[nodiscard]] Audit AuditOf(Medium medium) const;
  [[nodiscard]] const CameraResult* Camera(const std::string& name) const;
  [[nodiscard]] int64_t PicturesSkipped() const;
  [[nodiscard]] int64_t FilesRead() const;
  [[nodiscard]] int64_t FilesFailed() const { return std::ssize(files) - FilesRead(); }
  [[nodiscard]] int64_t CountEvents(bool possible = false) const;
  [[nodiscard]] Time FootageScanned() const;
  [[nodiscard]] std::vector<std::string> NamesOf(const std::vector<int>& label_indices) const;
};

}  // namespace eyelid
