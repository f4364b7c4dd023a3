#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "camera/camera_options.h"
#include "core/zones.h"
#include "ledger/sorting.h"
#include "teacher/load_teacher.h"

namespace eyelid {

inline constexpr double kDefaultRecall = 0.98;

// A camera that the user has named in the config.
struct NamedCamera {
  std::vector<std::filesystem::path> sources;  // Its files, and folders of them.
  std::vector<Zone> zones;
};

struct ScanOptions {
  std::vector<std::filesystem::path> paths;  // Empty for the sources of the named cameras.
  std::vector<std::string> find;             // Empty for people, vehicles and animals.
  std::string teacher{kDefaultTeacher};
  std::string labels;
  double teacher_timeout_s = 60;
  std::optional<int> jobs;  // Zero for one on each core.
  std::optional<float> confidence;
  std::optional<double> recall;  // Pictures are skipped only if it is given.
  CameraOptions camera;
  std::string camera_name;  // Empty to work it out.
  std::map<std::string, NamedCamera> cameras;
  std::string from;
  std::string to;
  std::filesystem::path out;          // Empty for eyelid-out, or a numbered one if that is taken.
  std::filesystem::path data_dir;     // Empty to start cold and keep nothing.
  std::filesystem::path relative_to;  // Empty for the deepest folder that holds all the footage.
  std::string shard;                  // I/N, or empty.
  Sorting sort;
  bool rescan = false;  // Drop what earlier runs have done.
  bool skim = true;
  bool clips = true;
  bool snapshots = true;  // Without them there are no clips either.

  // These throw std::invalid_argument. The first checks only what live commands use too.
  void ValidateAnalysis() const;
  void Validate() const;
  // No gate can promise a recall of 1, so that sends everything.
  [[nodiscard]] bool Learns() const { return camera.gate == GateMode::kLearned && recall != 1.0; }
  // Whether the teacher will see every picture, or every analysed frame, whatever it says of
  // others.
  [[nodiscard]] bool ShowsAll(Medium medium) const;
  [[nodiscard]] int Jobs() const;
  [[nodiscard]] Shard ParsedShard() const;
  // The paths, or else the sources.
  [[nodiscard]] std::vector<std::filesystem::path> PathsToScan() const;
  // The user's name for the camera of this file; empty if there is none.
  [[nodiscard]] std::string NameOfCamera(const std::filesystem::path& file) const;
};

}  // namespace eyelid
