#pragma once

#include <map>

#include "storage/events/scan_store.h"

namespace eyelid::output {

// Decides which scan's results to keep where several scans have the same file.
class DuplicateResolver {
 public:
  struct Camera {
    size_t scan = 0;
    std::string name;

    auto operator<=>(const Camera&) const = default;
  };

  // Scans are numbered in the order in which they are added. The scan's file names are relative to
  // `root`.
  void Add(const std::filesystem::path& root, storage::ScanStore& store);
  // Throws std::invalid_argument if two scans have overlapping parts of a recording, and neither
  // part contains the other.
  void Resolve();

  // Returns the number of an entry's file, from 1. Entries for separate parts of one video share a
  // number. Returns nothing if another entry covers all of this one.
  [[nodiscard]] std::optional<int64_t> FileOf(size_t scan, int64_t entry) const;
  // Returns why a scan whose entry was dropped failed on this file, or an empty string.
  [[nodiscard]] std::string OtherFailure(int64_t file) const;
  // Returns the camera that represents all the cameras that share files with this one.
  [[nodiscard]] Camera Representative(Camera camera) const;

 private:
  struct Candidate {
    Camera camera;
    int64_t entry = 0;
    std::string fingerprint;
    int64_t bytes = 0;
    std::vector<TimeSpan> scanned;
    Time footage{};
    size_t group = 0;
    std::string failure;
    bool complete = false;
    int32_t release = 0;
  };
  // An event is stored with the segment in which it starts, so the segments that a scan analysed
  // together must be kept or dropped together.
  struct SegmentGroup {
    Time footage{};
    std::optional<bool> kept;
  };

  static void UnifyFingerprints(const std::filesystem::path& path, std::span<Candidate> candidates);
  void Resolve(const std::filesystem::path& path, std::span<Candidate> duplicates);

  size_t scans_ = 0;
  int64_t files_ = 0;
  std::map<std::string, std::vector<Candidate>> by_path_;
  std::map<std::pair<size_t, int64_t>, int64_t> kept_entries_;
  std::map<Camera, Camera> merged_into_;
  std::vector<SegmentGroup> groups_;
  size_t last_video_group_ = 0;
  std::map<int64_t, std::string> other_failures_;
};

}  // namespace eyelid::output
