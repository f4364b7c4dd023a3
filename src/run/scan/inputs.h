#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "storage/events/records.h"
#include "storage/gates/gate_store.h"
#include "video/media/file_kinds.h"

namespace eyelid::run {

// One file to scan. The struct is kept small because there may be a million of them.
struct Input {
  std::string name;  // The path relative to the root.
  // The user's name for its camera, or a first guess from its folder, its name and its EXIF.
  std::string camera;
  std::string failure;  // Why the file cannot be opened, or empty.
  int64_t bytes = 0;
  int64_t place = 0;    // The capture time, or else that of the file before it by name.
  uint64_t series = 0;  // Equal for files that may be segments of one recording.
  storage::NameSource name_source = storage::NameSource::kByFolder;
};

struct Inputs {
  std::filesystem::path root;
  std::vector<std::string> given;  // The paths that were given, resolved and sorted.
  std::vector<Input> files;        // Sorted by camera, then by capture time.
  int64_t ignored = 0;             // The number of files in folders that are not footage.

  [[nodiscard]] std::filesystem::path PathOf(const Input& input) const { return root / input.name; }
};

// Gives the user's name for a file's camera, or an empty one.
using CameraNamer = std::function<std::string(const std::filesystem::path&)>;

// Lists the files named, whatever they are called, and the videos and pictures below the folders
// named. Hidden files and other scans' output are left out. The root is `relative_to`, or else the
// deepest folder that holds them all.
Inputs FindInputs(const std::vector<std::filesystem::path>& paths, const CameraNamer& name_of = {},
                  const std::filesystem::path& relative_to = {});

// One camera's files.
struct CameraFiles {
  std::span<const Input> files;
  size_t first = 0;   // The index of the camera's first file among all the files.
  size_t number = 0;  // The camera's index among all the cameras.
};

// Returns the cameras of a shard. A camera's shard depends on its name alone, so it does not change
// as an archive grows.
std::vector<CameraFiles> CamerasOf(const Inputs& inputs, const storage::Shard& shard = {});

}  // namespace eyelid::run
