#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid::vision {

// The names of a model's classes, by number. An unused class has an empty name.
using ClassNames = std::vector<std::string>;

// These functions throw std::runtime_error.

// Parses the text of a file: JSON, or a name on each line, perhaps after its number.
ClassNames ParseNames(std::string_view text);
// Parses a Python list or dictionary, which is how a YOLO's metadata holds the names.
ClassNames ParsePythonNames(std::string_view text);
// Reads the value of --labels: a file, "coco", or names separated by commas.
ClassNames NamesFrom(const std::string& option);

// COCO's 80 classes, which most detectors are trained on.
ClassNames CocoNames();
// COCO's classes by their ids in the data set, which run from 1 to 90, as DETR numbers them.
ClassNames CocoNamesById();

// Reads a model's labels or config file, and refuses one that is too large to be either.
std::string ReadModelFile(const std::filesystem::path& file);

}  // namespace eyelid::vision
