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

// The counts of one file's analysis that its log does not show.
struct AnalysisCounts {
  int64_t analysed = 0;
  pipeline::AuditCounts audit;
};

// This program's version as one number that rises with each release: 1.2.3 is 1'002'003.
int32_t ThisRelease();

struct FileResult {
  std::string name;  // The path relative to the root of the scan.
  std::string camera;
  bool is_picture = false;
  double frame_rate = 0;
  std::optional<WallClock> start;
  std::vector<TimeSpan> scanned;  // The spans scanned, separated by gaps in the recording.
  std::vector<pipeline::Observation> log;
  std::vector<pipeline::Event> events;
  std::vector<pipeline::Scenery> scenery;
  AnalysisCounts counts;
  std::string failure;  // Empty if the file was read. Events from before a failure are kept.
  std::vector<std::string> warnings;
  // True if the gate rejected this picture, and no neighbour or second pass brought it back. The
  // picture was still sent to the teacher unless the user allowed skipping.
  bool rejected_by_gate = false;
  bool recovered = false;  // True if the gate rejected it at first, but it was sent later.
  // The earliest release that contributed to these results. Zero for releases before 0.7.0.
  int32_t release = ThisRelease();

  [[nodiscard]] bool Skipped() const { return rejected_by_gate && log.empty(); }
  [[nodiscard]] bool HasEvent() const;
  [[nodiscard]] Time Footage() const;
};

// Which of a file's long lists to read. The others are left empty, which is much quicker.
struct FileParts {
  bool log = false;
  bool events = false;
};
inline constexpr FileParts kWholeFile = {.log = true, .events = true};

// An archive's results need not fit in memory, so they are visited one file at a time.
using FileVisitor = std::function<void(const FileResult&)>;
using EachFile = std::function<void(FileParts, const FileVisitor&)>;

struct CameraResult {
  std::string name;
  std::string view;  // A snapshot of the camera's view, relative to the output folder.
  std::vector<pipeline::Scenery> scenery;
  std::vector<pipeline::Fixture> fixtures;
  std::vector<vision::Zone> zones;
};

// How one camera's gate, for video or for pictures, has fared.
struct GateResult {
  std::string camera;
  vision::Medium medium = vision::Medium::kVideo;
  std::string started_from;  // The stored camera whose gate it started from, if any.
  std::string stored_as;     // The gate's name in the data folder, if it is kept.
  int trained = 0;
  int refused = 0;
  int distilled = 0;
  std::optional<float> threshold;
  bool use_quarters = false;
  // The reason why the gate is currently failing open, if it is.
  pipeline::FailOpenReason fail_open = pipeline::FailOpenReason::kNone;
  int64_t analysed = 0;
  int64_t taught = 0;
  pipeline::AuditCounts audit;
};

enum class ScanState : uint8_t { kRunning, kFinished, kInterrupted };

// What one run has spent.
struct Costs {
  int64_t frames_decoded = 0;
  int64_t frames_analysed = 0;
  int64_t frames_skimmed = 0;  // The analysed frames that skimming kept from the gate.
  int64_t frames_taught = 0;
  int64_t crop_calls = 0;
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
  std::optional<double> recall;  // The target recall, if the gates are learned ones.
  bool may_skip_pictures = false;
  std::vector<std::string> notices;  // Problems that lost no footage, as with the data folder.
  std::string unfinished;            // A sentence on what an ended scan left undone.
  int64_t files_listed = 0;
  int64_t files_earlier = 0;  // The listed files that earlier runs had completed.
  int64_t files_ignored = 0;  // The files in folders that are not videos or pictures.

  // Returns whether the teacher was sure of the detection, whether or not its label is wanted.
  [[nodiscard]] bool IsSure(const vision::Detection& detection) const {
    return detection.score >= labels.at(detection.label).confidence;
  }
};

// The totals over all of a scan's files, whichever run scanned them.
struct Totals {
  int64_t files_read = 0;
  int64_t files_failed = 0;
  int64_t files_warned = 0;
  int64_t files_outdated = 0;  // Files with results from an earlier release.
  int64_t analysed = 0;
  int64_t taught = 0;
  int64_t frames_outside_zones = 0;  // Frames with a detection that the zones excluded.
  Time footage{};
  // By label, the frames in which the teacher was sure of something that was not looked for.
  std::map<std::string, int64_t> frames_with_other;
  // The teacher calls that were made while a gate was failing open, by reason.
  std::map<pipeline::FailOpenReason, int64_t> calls_failing_open;

  int64_t events = 0;
  int64_t events_of_fixtures = 0;
  std::set<std::pair<std::string, int>> fixtures_seen;
  int64_t possible = 0;
  int64_t stationary = 0;
  std::map<std::string, int64_t> by_label;
  std::vector<Time> visit_lengths;

  int64_t pictures = 0;
  int64_t pictures_skipped = 0;
  int64_t pictures_found = 0;      // Pictures with a subject.
  int64_t pictures_recovered = 0;  // Pictures with an event that the gate rejected at first.
  int64_t rejected_but_sent = 0;
  int64_t rejected_but_found = 0;
};

// Every output is written from these results and the per-file results.
struct ScanResults : ScanInfo {
  std::vector<CameraResult> cameras;
  std::vector<GateResult> gates;
  Totals totals;

  // Adds a file to the totals.
  void Count(const FileResult& file);

  [[nodiscard]] pipeline::AuditCounts AuditOf(vision::Medium medium) const;
  [[nodiscard]] const CameraResult* Camera(const std::string& name) const;
};

struct SortOutcome {
  std::string sentence;  // Empty unless pictures were sorted.
  int64_t left = 0;      // The number of pictures that could not be sorted.
};

struct ScanOutcome {
  ScanResults results;
  std::filesystem::path folder;
  SortOutcome sorted;
};

// The results with every file's included, for a scan that is small enough to hold in memory.
struct FullResults : ScanResults {
  std::vector<FileResult> files;
};

}  // namespace eyelid::storage
