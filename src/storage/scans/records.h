#pragma once

// All that an output folder keeps, so that its scan can go on or be merged.

#include "base/image.h"
#include "storage/scans/fingerprint.h"
#include "storage/scans/results.h"

namespace eyelid::storage {

struct Shard {
  int index = 0;  // From 0.
  int count = 1;
};

// A notice that is true of one shard, and not of the whole.
inline constexpr std::string_view kEmptyShard = "No camera falls in this shard.";

struct ScanHeader {
  ScanInfo scan;
  std::string settings_key;        // Equal for scans whose results can be set side by side.
  std::vector<std::string> paths;  // That it was asked to scan.
  Shard shard;
  uint64_t cameras_hash = 0;  // A hash of the names of all the cameras that were shared out.
  int runs = 0;
};

// Which file an entry is for, and how it stands.
struct FileKey {
  int64_t id = 0;
  std::string name;
  std::string camera;  // As named or first guessed.
  int view = 0;        // Among the views that this turned out to have, from 0.
  int64_t place = 0;   // These two order a camera's files.
  int64_t rank = 0;
  FileStamp stamp;
  std::string fingerprint;  // Its fingerprint.
  bool complete = false;    // It need not be scanned again.
  bool settled = false;     // No second pass is owed to it, or for it.

  bool operator==(const FileKey&) const = default;
};

// How a video lies among the segments of its recording.
struct SegmentBoundary {
  bool continues = false;  // The video before runs on into it.
  bool joined = false;     // Their events were read together.
  Time start{};            // On the recording's time line.
  Time length{};
  std::optional<Time> first_stamp;
  std::vector<vision::Sighting> stationary;  // When it began, unless it is joined.
};

// A frame after which a scan can take up a video again.
struct ResumePoint {
  Time time{};
  AnalysisCounts effort;
};

struct FileRecord {
  FileKey key;
  FileResult file;  // Its name and camera follow from the card.
  SegmentBoundary boundary;
  std::optional<ResumePoint> resume_point;
};

// One view of a camera, in video or in pictures.
struct ViewRecord {
  std::string camera;
  int view = 0;
  std::string size;     // Of a video's frames.
  std::string picture;  // From the output folder.
  std::vector<vision::Zone> zones;
  GateResult gate;  // Its counts of frames follow from the files.
};

inline std::string CameraName(const std::string& camera, int view) {
  return view == 0 ? camera : camera + " (view " + std::to_string(view + 1) + ")";
}

}  // namespace eyelid::storage
