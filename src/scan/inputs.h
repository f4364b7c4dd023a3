#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/wall_clock.h"
#include "store/store.h"

namespace eyelid {

struct Input {
  std::filesystem::path path;
  std::string name;  // From the root.
  // The user's name for its camera, or a first guess from its folder, its name and its EXIF.
  std::string camera;
  Naming naming = Naming::kByFolder;
  std::optional<WallClock> taken;
  uintmax_t bytes = 0;
  std::string failure;  // Why it cannot even be opened, if so.
};

struct Inputs {
  std::filesystem::path root;  // The deepest folder that holds them all.
  std::vector<Input> files;    // By camera, then by capture time.
  int64_t ignored = 0;         // Files in folders that are not named like videos or pictures.
};

// Takes the files named, whatever they are called, and the videos and pictures below the folders
// named. It passes over hidden files and the results of other scans.
// `name_of` gives the user's name for a file's camera, or an empty one.
Inputs FindInputs(const std::vector<std::filesystem::path>& paths,
                  const std::function<std::string(const std::filesystem::path&)>& name_of = {});

}  // namespace eyelid
