#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace eyelid {

struct Input {
  std::filesystem::path path;
  std::string name;    // From the root.
  std::string camera;  // A first guess, from its folder and any channel in its name.
  uintmax_t bytes = 0;
  std::string failure;  // Why it cannot even be opened, if so.
};

struct Inputs {
  std::filesystem::path root;  // The deepest folder that holds them all.
  std::vector<Input> files;    // By camera, then by name.
  int64_t ignored = 0;         // Files in folders that are not named like videos or pictures.
};

// Takes the files named, whatever they are called, and the videos and pictures below the folders
// named. It passes over hidden files and the results of other scans.
Inputs FindInputs(const std::vector<std::filesystem::path>& paths);

}  // namespace eyelid
