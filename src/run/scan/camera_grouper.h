#pragma once

#include <map>
#include <set>

#include "run/scan/inputs.h"
#include "video/media/capture_info.h"

namespace eyelid::run {

// Groups files by camera, using their paths and their metadata.
class CameraGrouper {
 public:
  // `root` is the deepest folder that holds all the files.
  explicit CameraGrouper(std::filesystem::path root) : root_(std::move(root)) {}

  // Sets the input's camera to a first guess. The input must outlive the grouper.
  void Add(Input& input, const std::filesystem::path& path, const video::CaptureInfo& capture);
  // Separates cameras that turn out to share a folder, and sets each file's series.
  void Refine();

 private:
  struct FileAndDevice {
    Input* input = nullptr;
    const std::string* device = nullptr;
  };

  std::filesystem::path root_;
  std::set<std::string> devices_;
  std::map<std::string, std::vector<FileAndDevice>> by_camera_;
};

}  // namespace eyelid::run
