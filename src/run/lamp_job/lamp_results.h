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
    std::string failure;  // Lamps from before it are kept.
    std::vector<std::string> warnings;
    int64_t frames = 0;
    video::Size size;
    Time origin{};
    std::string annotated;  // From the output folder.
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
// The closing lines.
std::string LampsText(const LampResults& results);

}  // namespace eyelid::run
