#pragma once

// All that an output folder keeps, so that its scan can go on or be merged.

#include "core/image.h"
#include "ledger/fingerprint.h"
#include "report/results.h"

namespace eyelid {

struct Shard {
  int index = 0;  // From 0.
  int count = 1;
};

// A notice that is true of one shard, and not of the whole.
inline constexpr std::string_view kEmptyShard = "No camera falls in this shard.";

struct LedgerHead {
  ScanHead scan;
  std::string recipe;              // Equal for scans whose results can be set side by side.
  std::vector<std::string> paths;  // That it was asked to scan.
  Shard shard;
  uint64_t roster = 0;  // A hash of the names of all the cameras that were shared out.
  int runs = 0;
};

// Which file an entry is for, and how it stands.
struct FileCard {
  int64_t id = 0;
  std::string name;
  std::string camera;  // As named or first guessed.
  int view = 0;        // Among the views that this turned out to have, from 0.
  int64_t place = 0;   // These two order a camera's files.
  int64_t rank = 0;
  FileStamp stamp;
  std::string content;    // Its fingerprint.
  bool complete = false;  // It need not be scanned again.
  bool settled = false;   // No second pass is owed to it, or for it.

  bool operator==(const FileCard&) const = default;
};

// How a video lies among the segments of its recording.
struct Seam {
  bool continues = false;  // The video before runs on into it.
  bool joined = false;     // Their events were read together.
  Time start{};            // On the recording's time line.
  Time length{};
  std::optional<Time> first_stamp;
  std::vector<Sighting> resting;  // When it began, unless it is joined.
};

// A frame after which a scan can take up a video again.
struct Bookmark {
  Time time{};
  Effort effort;
};

struct LedgerEntry {
  FileCard card;
  FileResult file;  // Its name and camera follow from the card.
  Seam seam;
  std::optional<Bookmark> bookmark;
};

// One view of a camera, in video or in pictures.
struct StationRecord {
  std::string camera;
  int view = 0;
  std::string size;     // Of a video's frames.
  std::string picture;  // From the output folder.
  std::vector<Zone> zones;
  GateResult gate;  // Its counts of frames follow from the files.
};

inline std::string CameraName(const std::string& camera, int view) {
  return view == 0 ? camera : camera + " (view " + std::to_string(view + 1) + ")";
}

}  // namespace eyelid
