#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace eyelid::run {

// The options of `eyelid cameras`. Each function below returns the text to print, or throws, saying
// what to fix.
struct CamerasOptions {
  std::filesystem::path data_dir;
  std::string camera;
  std::optional<int64_t> gate;  // Chooses one gate, where the camera has several.
  bool all = false;
  bool json = false;
  std::filesystem::path out;
  std::filesystem::path sample;
};

std::string ListCameras(const CamerasOptions& options);
std::string ShowCamera(const CamerasOptions& options);
std::string ForgetCamera(const CamerasOptions& options);
std::string ExportCamera(const CamerasOptions& options);

}  // namespace eyelid::run
