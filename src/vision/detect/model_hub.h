#pragma once

#include <filesystem>
#include <string>

#include "vision/detect/download.h"

namespace eyelid::vision {

inline constexpr std::string_view kDefaultTeacher = "facebook/detr-resnet-50";

// Whether the name has the form of a Hugging Face model: "owner/name", or
// "owner/name:path/of/file.onnx".
bool IsHubName(const std::string& name);

// Downloads a model from Hugging Face, unless it is in the cache. Returns its ONNX file, or the
// folder of its weights. Throws std::runtime_error.
std::filesystem::path FetchModel(const std::string& name, const DownloadProgress& progress);

}  // namespace eyelid::vision
