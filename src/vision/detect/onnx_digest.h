#pragma once

#include <filesystem>
#include <string>

namespace eyelid::vision {

// The digest of an ONNX file, followed by those of the files that hold its external weights.
std::string OnnxDigest(const std::filesystem::path& file);

}  // namespace eyelid::vision
