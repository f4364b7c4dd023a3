#pragma once

#include <map>

#include "storage/scans/scan_store.h"

namespace eyelid::output {

// Settles whose results stand, where several scans have the same file.
class DuplicateResolver {
 public:
  struct Camera {
    size_t scan = 0;
    std::string name;

    auto operator<=>(const Camera&) const = default;
  };

  // Scans are numbered as they are added. `root` is that of its files' names.
  void Add(const std::filesystem::path& root, storage::ScanStore& store);
  // Throws std::invalid_argument if two have parts of a recording that overlap, and neither has all
  // of the other's.
  void Resolve();

  // The number of an entry's file, from 1. Several have one number if each is a separate part of a
  // video. Nothing if another entry has all that this one has.
  [[nodiscard]] std::optional<int64_t> FileOf(size_t scan, int64_t entry) const;
  // Why a scan whose entry does not stand failed on it, if one did.
  [[nodiscard]] std::string OtherFailure(int64_t file) const;
  // The one that stands for all the cameras that share files with it.
  [[nodiscard]] Camera Representative(Camera camera) const;

 private:
  struct Candidate {
    Camera camera;
    int64_t entry = 0;
    std::string content;
    int64_t bytes = 0;
    std::vector<TimeSpan> scanned;
    Time footage{};
    size_t passage = 0;
    std::string failure;
    bool complete = false;
    int32_t release = 0;
  };
  // An event is entered with the segment in which it starts, so those that a scan read together
  // must stand or fall together.
  struct SegmentGroup {
    Time footage{};
    std::optional<bool> stands;
  };

  static void Identify(const std::filesystem::path& path, std::span<Candidate> claims);
  void Resolve(const std::filesystem::path& path, std::span<Candidate> rivals);

  size_t scans_ = 0;
  int64_t files_ = 0;
  std::map<std::string, std::vector<Candidate>> by_path_;
  std::map<std::pair<size_t, int64_t>, int64_t> standing_;
  std::map<Camera, Camera> follows_;
  std::vector<SegmentGroup> passages_;
  size_t last_video_passage_ = 0;
  std::map<int64_t, std::string> other_failures_;
};

}  // namespace eyelid::output
