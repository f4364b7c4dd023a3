#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "output/results/picture_sorter.h"
#include "pipeline/camera/camera_options.h"
#include "pipeline/camera/scheduler.h"
#include "pipeline/learn/learner.h"
#include "vision/detect/load_teacher.h"
#include "vision/types/zones.h"

namespace eyelid::run {

inline constexpr double kDefaultRecall = 0.98;

// A camera that the user has named in the config.
struct NamedCamera {
  std::vector<std::filesystem::path> sources;  // Its files, and folders of them.
  std::vector<vision::Zone> zones;
};

// Another way to choose frames and train a gate, such as a baseline, for one view of a camera.
struct CustomMethod {
  std::unique_ptr<pipeline::Scheduler> scheduler;
  std::unique_ptr<pipeline::Learner> learner;  // Null if it trains nothing.
};

struct ScanOptions {
  std::vector<std::filesystem::path> paths;  // Empty for the sources of the named cameras.
  std::vector<std::string> find;             // Empty for people, vehicles and animals.
  std::string teacher{vision::kDefaultTeacher};
  std::string labels;
  double teacher_timeout_s = 60;
  std::optional<int> jobs;  // Zero for one on each core.
  std::optional<float> confidence;
  std::optional<double> recall;  // Pictures are skipped only if it is given.
  pipeline::CameraOptions camera;
  std::function<CustomMethod()> make_method;  // Empty for Eyelid's own method.
  std::string camera_name;                    // Empty to infer the cameras from the files.
  std::map<std::string, NamedCamera> cameras;
  std::string from;
  std::string to;
  std::filesystem::path out;          // Empty for eyelid-out, or a numbered one if that is taken.
  std::filesystem::path data_dir;     // Empty to start cold and keep nothing.
  std::filesystem::path relative_to;  // Empty for the deepest folder that holds all the footage.
  std::string shard;                  // I/N, or empty.
  output::PictureSorter sort;
  bool rescan = false;  // True to discard the results of earlier runs.
  bool skim = true;
  bool clips = true;
  bool snapshots = true;  // Without snapshots there are no clips either.

  // Both throw std::invalid_argument. ValidateAnalysis() checks only the options that live commands
  // use too.
  void ValidateAnalysis() const;
  void Validate() const;
  // No gate can promise a recall of 1, so that setting sends every frame and trains nothing.
  [[nodiscard]] bool Learns() const {
    return !make_method && camera.gate == pipeline::GateMode::kLearned && recall != 1.0;
  }
  // Returns whether the teacher will see every picture, or every analysed frame, regardless of its
  // earlier responses.
  [[nodiscard]] bool SendsAll(vision::Medium medium) const;
  [[nodiscard]] int Jobs() const;
  [[nodiscard]] storage::Shard ParsedShard() const;
  // Returns `paths`, or the sources of the named cameras if that is empty.
  [[nodiscard]] std::vector<std::filesystem::path> PathsToScan() const;
  // The user's name for the camera of this file; empty if there is none.
  [[nodiscard]] std::string NameOfCamera(const std::filesystem::path& file) const;
};

}  // namespace eyelid::run
