#pragma once

// The records that an output folder keeps, so that its scan can be resumed or merged.

#include "base/image.h"
#include "pipeline/events/checkpoint.h"
#include "storage/events/fingerprint.h"
#include "storage/events/results.h"

namespace eyelid::storage {

struct Shard {
  int index = 0;  // Counted from 0.
  int count = 1;
};

// A notice that is true of one shard, and not of the whole.
inline constexpr std::string_view kEmptyShard = "No camera falls in this shard.";

struct ScanHeader {
  ScanInfo scan;
  std::string settings_key;        // Equal for scans whose results can be merged.
  std::vector<std::string> paths;  // The paths that the scan was given.
  Shard shard;
  uint64_t cameras_hash = 0;  // A hash of the names of the cameras in all the shards.
  int runs = 0;
};

// Identifies the file that a record is for, and says how far its scan has got.
struct FileKey {
  int64_t id = 0;
  std::string name;
  std::string camera;  // The camera's name, as given or as first guessed.
  int view = 0;        // The index among the camera's views, from 0.
  int64_t place = 0;   // A camera's files are ordered by `place`, then by `rank`.
  int64_t rank = 0;
  FileStamp stamp;
  std::string fingerprint;  // The result of FingerprintOf().
  bool complete = false;    // True if the file need not be scanned again.
  bool settled = false;     // True if the file neither needs a second pass nor calls for one.

  bool operator==(const FileKey&) const = default;
};

// How a video lies among the segments of its recording.
struct SegmentBoundary {
  bool continues = false;  // True if the previous video runs on into this one.
  bool joined = false;     // True if the two videos' events were found together.
  Time start{};            // The video's start on the recording's time line.
  Time length{};
  std::optional<Time> first_stamp;
  pipeline::Checkpoint checkpoint;  // The state as the video began. Empty if it is joined.
};

// A frame after which a scan can resume a video.
struct ResumePoint {
  Time time{};
  AnalysisCounts counts;
};

// Describes the rows that hold a file's log and events, so that damage to them is noticed, and so
// that a log which has only grown is not written again.
struct RowChecksums {
  uint64_t log_size = 0;
  uint32_t log = 0;
  uint64_t event_count = 0;
  uint32_t events = 0;
};

struct FileRecord {
  FileKey key;
  FileResult file;  // Its name and camera are derived from the file key.
  SegmentBoundary boundary;
  std::optional<ResumePoint> resume_point;
};

// One view of a camera, in video or in pictures.
struct ViewRecord {
  std::string camera;
  int view = 0;
  std::string size;     // The frame size of a video, such as "640x360".
  std::string picture;  // A snapshot of the view, relative to the output folder.
  std::vector<vision::Zone> zones;
  GateResult gate;  // Its frame counts are not stored, but summed from the files.
};

inline std::string CameraName(const std::string& camera, int view) {
  return view == 0 ? camera : camera + " (view " + std::to_string(view + 1) + ")";
}

}  // namespace eyelid::storage
