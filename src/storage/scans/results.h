#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/wall_clock.h"
#include "pipeline/events/audit.h"
#include "pipeline/events/event.h"
#include "pipeline/events/observation.h"
#include "pipeline/events/picture_events.h"
#include "vision/types/labels.h"
#include "vision/types/zones.h"

namespace eyelid::storage {

// Paths are from the output folder, and empty where there is no such file.
struct EventFiles {
  std::string snapshot;
  std::string clip;
  Time clip_start{};  // In the source file.
};

struct ReportedEvent : pipeline::Event {
  EventFiles files;
  bool continues_in_next_file = false;  // Past the end of its file, into the recorder's next.
};

// The work that went into one file, beside its log.
struct AnalysisCounts {
  int64_t analysed = 0;
  pipeline::AuditCounts audit;
};

// This program's version as one number that rises with each release: 1.2.3 is 1'002'003.
int32_t ThisRelease();

struct FileResult {
  std::string name;  // From the root of the scan.
  std::string camera;
  bool is_picture = false;
  double frame_rate = 0;
  std::optional<WallClock> start;
  std::vector<TimeSpan> scanned;  // Between these are gaps in the recording.
  std::vector<pipeline::Observation> log;
  std::vector<ReportedEvent> events;
  std::vector<pipeline::Scenery> scenery;
  AnalysisCounts counts;
  std::string failure;  // Empty if it was read. Events from before a failure are kept.
  std::vector<std::string> warnings;
  // The gate passed over this picture, and no neighbour or second pass brought it back. It was
  // shown to the teacher all the same unless the user allowed skipping.
  bool passed_over = false;
  bool recovered = false;           // The gate passed over it at first, and it was shown later.
  int32_t release = ThisRelease();  // The earliest that had a part in it. Zero before 0.7.0.

  [[nodiscard]] bool Skipped() const { return passed_over && log.empty(); }
  [[nodiscard]] bool HasEvent() const;
  [[nodiscard]] Time Footage() const;
};

// An archive's results need not fit in memory, so they are gone through one file at a time.
using FileVisitor = std::function<void(const FileResult&)>;
using EachFile = std::function<void(const FileVisitor&)>;

struct CameraResult {
  std::string name;
  std::string view;  // A picture of what it sees, from the output folder.
  std::vector<pipeline::Scenery> scenery;
  std::vector<pipeline::Fixture> fixtures;
  std::vector<vision::Zone> zones;
};

// How one camera's gate, for video or for pictures, has fared.
struct GateResult {
  std::string camera;
  vision::Medium medium = vision::Medium::kVideo;
  std::string started_from;  // The stored camera whose gate it started from, if any.
  std::string stored_as;     // Its name in the data folder, if it is kept.
  int trained = 0;
  int refused = 0;
  int distilled = 0;
  std::optional<float> threshold;
  bool use_quarters = false;
  pipeline::FailOpenReason fail_open = pipeline::FailOpenReason::kNone;  // Now.
  int64_t analysed = 0;
  int64_t taught = 0;
  pipeline::AuditCounts audit;
};

enum class ScanState : uint8_t { kRunning, kFinished, kInterrupted };

// What one run has spent.
struct Costs {
  int64_t frames_decoded = 0;
  int64_t frames_analysed = 0;
  int64_t frames_skimmed = 0;  // Of those, unseen by the gate.
  int64_t frames_taught = 0;
  int64_t close_looks = 0;
  int64_t second_pass_files = 0;
  int64_t second_pass_calls = 0;
  int64_t second_pass_events = 0;
  double wall_s = 0;
  double decode_s = 0;
  double gate_s = 0;
  double teacher_s = 0;
  double training_s = 0;

  Costs& operator+=(const Costs& other);
};

// What is known of a scan apart from its files. The costs are those of its latest run.
struct ScanInfo : Costs {
  ScanState state = ScanState::kRunning;
  std::string root;
  std::string teacher;
  std::vector<vision::Label> labels;
  std::string looked_for;
  std::optional<double> recall;  // What the gates aim for, if they are learned ones.
  bool may_skip_pictures = false;
  std::vector<std::string> notices;  // Trouble that lost no footage, as with the data folder.
  std::string unfinished;            // What it has not looked at, in a sentence, once it has ended.
  int64_t files_listed = 0;
  int64_t files_earlier = 0;  // Of those, the ones that earlier runs had done.
  int64_t files_ignored = 0;  // In folders, and no video or picture.

  // Whether the teacher was sure of it, wanted or not.
  [[nodiscard]] bool IsSure(const vision::Detection& detection) const {
    return detection.score >= labels.at(detection.label).confidence;
  }
};

// What all of a scan's files come to, whichever run did them.
struct Totals {
  int64_t files_read = 0;
  int64_t files_failed = 0;
  int64_t files_warned = 0;
  int64_t files_outdated = 0;  // With results from an earlier release.
  int64_t analysed = 0;
  int64_t taught = 0;
  int64_t frames_outside_zones = 0;  // With something that zones left out.
  Time footage{};
  // By label, the frames in which the teacher was sure of something that was not looked for.
  std::map<std::string, int64_t> frames_with_other;
  std::map<pipeline::FailOpenReason, int64_t> calls_failing_open;  // Made while a gate was open.

  int64_t events = 0;
  int64_t events_of_fixtures = 0;
  std::set<std::pair<std::string, int>> fixtures_seen;
  int64_t possible = 0;
  int64_t stationary = 0;
  std::map<std::string, int64_t> by_label;
  std::vector<Time> visit_lengths;

  int64_t pictures = 0;
  int64_t pictures_skipped = 0;
  int64_t pictures_found = 0;      // With a subject.
  int64_t pictures_recovered = 0;  // With an event, and passed over at first.
  int64_t passed_over_unskipped = 0;
  int64_t passed_over_found = 0;
};

// With the files themselves, every output is written from this.
struct ScanResults : ScanInfo {
  std::vector<CameraResult> cameras;
  std::vector<GateResult> gates;
  Totals totals;

  // Adds a file to the totals.
  void Count(const FileResult& file);

  [[nodiscard]] pipeline::AuditCounts AuditOf(vision::Medium medium) const;
  [[nodiscard]] const CameraResult* Camera(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> NamesOf(const std::vector<int>& label_indices) const;
};

struct SortOutcome {
  std::string sentence;  // Empty unless pictures were sorted.
  int64_t left = 0;      // That could not be.
};

struct ScanOutcome {
  ScanResults results;
  std::filesystem::path folder;
  SortOutcome sorted;
};

// For a scan that is small enough to hold.
struct FullResults : ScanResults {
  std::vector<FileResult> files;
};

}  // namespace eyelid::storage
