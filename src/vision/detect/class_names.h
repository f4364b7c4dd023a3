#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid::vision {

// The names of a model's classes, by number. One that is never used is empty.
using ClassNames = std::vector<std::string>;

// These throw std::runtime_error.

// From the text of a file: a name on each line, perhaps after its number, or JSON.
ClassNames ParseNames(std::string_view text);
// From Python's spelling of a list or a dictionary, in which a YOLO keeps them.
ClassNames ParsePythonNames(std::string_view text);
// From the value of --labels: a file, "coco", or names parted by commas.
ClassNames NamesFrom(const std::string& option);

// The 80 that most detectors are trained on.
ClassNames CocoNames();
// The same by their ids in the data set, which are from 1 to 90, as DETR numbers them.
ClassNames CocoNamesById();

// The text of a model's labels or config, unless it is too large to be one.
std::string ReadModelFile(const std::filesystem::path& file);

}  // namespace eyelid::vision
