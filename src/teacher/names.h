#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid {

// The names of a model's classes, by number. One that is never used is empty.
using Names = std::vector<std::string>;

// These throw std::runtime_error.

// From the text of a file: a name on each line, perhaps after its number, or JSON.
Names ParseNames(std::string_view text);
// From Python's spelling of a list or a dictionary, in which a YOLO keeps them.
Names ParsePythonNames(std::string_view text);
// From the value of --labels: a file, "coco", or names parted by commas.
Names NamesFrom(const std::string& option);

// The 80 that most detectors are trained on.
Names CocoNames();
// The same by their ids in the data set, which are from 1 to 90, as DETR numbers them.
Names CocoNamesById();

// The text of a model's labels or config, unless it is too large to be one.
std::string ReadModelFile(const std::filesystem::path& file);

}  // namespace eyelid
