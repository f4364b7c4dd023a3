#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "storage/gates/gate_store.h"
#include "storage/scans/records.h"
#include "video/media/file_kinds.h"

namespace eyelid::run {

// There may be a million of these.
struct Input {
  std::string name;  // From the root.
  // The user's name for its camera, or a first guess from its folder, its name and its EXIF.
  std::string camera;
  std::string failure;  // Why it cannot even be opened, if so.
  int64_t bytes = 0;
  int64_t place = 0;    // When it was taken, or else when the file named before it was.
  uint64_t series = 0;  // The same for files that may be segments of one recording.
  storage::NameSource name_source = storage::NameSource::kByFolder;
};

struct Inputs {
  std::filesystem::path root;
  std::vector<std::string> given;  // The paths, resolved and in order.
  std::vector<Input> files;        // By camera, then by capture time.
  int64_t ignored = 0;             // Files in folders that are no videos or pictures.

  [[nodiscard]] std::filesystem::path PathOf(const Input& input) const { return root / input.name; }
};

// Gives the user's name for a file's camera, or an empty one.
using CameraNamer = std::function<std::string(const std::filesystem::path&)>;

// Takes the files named, whatever they are called, and the videos and pictures below the folders
// named. It passes over hidden files and what other scans wrote. The root is `relative_to`, or else
// the deepest folder that holds them all.
Inputs FindInputs(const std::vector<std::filesystem::path>& paths, const CameraNamer& name_of = {},
                  const std::filesystem::path& relative_to = {});

// One camera's files.
struct CameraFiles {
  std::span<const Input> files;
  size_t first = 0;   // Its place among all the files,
  size_t number = 0;  // and among all the cameras.
};

// Which shard a camera is in follows from its name alone, so it stays there as an archive grows.
std::vector<CameraFiles> CamerasOf(const Inputs& inputs, const storage::Shard& shard = {});

}  // namespace eyelid::run
