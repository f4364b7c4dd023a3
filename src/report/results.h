#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/labels.h"
#include "core/wall_clock.h"
#include "events/audit.h"
#include "events/event.h"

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

  [[nodiscard]] Time Footage() const;
};

struct CameraResult {
  std::string name;
  std::string view;  // A picture of what it sees, from the output folder.
  std::vector<Scenery> scenery;
};

enum class ScanState : uint8_t { kRunning, kFinished, kInterrupted };

// Everything that a scan has found so far. Every output is written from this.
struct ScanResults {
  ScanState state = ScanState::kRunning;
  std::string root;
  std::string teacher;
  std::vector<Label> labels;
  std::string looked_for;

  std::vector<FileResult> files;
  std::vector<CameraResult> cameras;
  int64_t files_listed = 0;
  int64_t files_ignored = 0;  // In folders, and not named like a video or a picture.

  int64_t frames_decoded = 0;
  int64_t frames_analysed = 0;
  int64_t frames_taught = 0;
  int gates_trained = 0;
  double wall_s = 0;
  double decode_s = 0;
  double gate_s = 0;
  double teacher_s = 0;
  double training_s = 0;
  Audit audit;

  [[nodiscard]] int64_t FilesRead() const;
  [[nodiscard]] int64_t FilesFailed() const { return std::ssize(files) - FilesRead(); }
  [[nodiscard]] int64_t CountEvents(bool possible = false) const;
  [[nodiscard]] Time FootageScanned() const;
  [[nodiscard]] std::vector<std::string> NamesOf(const std::vector<int>& label_indices) const;
};

}  // namespace eyelid
