#pragma once

#include <map>
#include <set>

#include "run/scan/inputs.h"
#include "video/media/capture_info.h"

namespace eyelid::run {

// Works out which files are one camera's, from their paths and what they say of themselves.
class CameraGrouper {
 public:
  // `root` is the deepest folder that holds them all.
  explicit CameraGrouper(std::filesystem::path root) : root_(std::move(root)) {}

  // Gives the input a first guess. It must outlive this.
  void Add(Input& input, const std::filesystem::path& path, const video::CaptureInfo& capture);
  // Parts the cameras that turn out to share a folder, and sets each file's series.
  void Refine();

 private:
  struct Clues {
    Input* input = nullptr;
    const std::string* device = nullptr;
  };

  std::filesystem::path root_;
  std::set<std::string> devices_;
  std::map<std::string, std::vector<Clues>> by_camera_;
};

}  // namespace eyelid::run
