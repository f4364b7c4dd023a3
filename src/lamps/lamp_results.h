#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "light/lamp.h"
#include "light/light_options.h"
#include "media/frame.h"

namespace eyelid {

// What `eyelid light` has found.
struct LampResults {
  struct File {
    std::string name;
    std::string failure;  // Lamps from before it are kept.
    std::vector<std::string> warnings;
    int64_t frames = 0;
    Size size;
    Time origin{};
    std::string annotated;  // From the output folder.
    std::vector<Lamp> lamps;
  };

  LightOptions options;
  std::filesystem::path root;
  std::filesystem::path folder;
  bool with_profiles = false;
  bool interrupted = false;
  std::vector<File> files;
};

std::string LampsJson(const LampResults& results);
// The closing lines.
std::string LampsText(const LampResults& results);

}  // namespace eyelid
