#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "addons/lamps/lamp.h"
#include "addons/lamps/light_options.h"
#include "video/media/frame.h"

namespace eyelid::run {

// What `eyelid light` has found.
struct LampResults {
  struct File {
    std::string name;
    std::string failure;  // Why reading failed, if it did. Lamps found before then are kept.
    std::vector<std::string> warnings;
    int64_t frames = 0;
    video::Size size;
    Time origin{};
    std::string annotated;  // The annotated file's path, relative to the output folder.
    std::vector<addons::Lamp> lamps;
  };

  addons::LightOptions options;
  std::filesystem::path root;
  std::filesystem::path folder;
  bool with_profiles = false;
  bool interrupted = false;
  std::vector<File> files;
};

std::string LampsJson(const LampResults& results);
// Returns the summary that is printed at the end of a run.
std::string LampsText(const LampResults& results);

}  // namespace eyelid::run
