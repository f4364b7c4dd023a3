#include "teacher/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace eyelid {
namespace {

using Json = nlohmann::json;

constexpr double kMegaDetectorConfidence = 0.2;  // Its format's default.
constexpr float kCocoConfidence = 0.5F;          // The format has none: more likely than not.
// A detector's box may overhang the picture, but not by a whole picture.
constexpr double kFurthestFraction = 2;
constexpr double kLargestCount = 1e12;

// Lists and objects are not spelled out: that recurses as deep as the file nests.
std::string Shown(const Json& value) {
  return value.is_structured() ? value.type_name() : value.dump();
}

// Tools differ on whether ids are numbers or strings.
std::string Text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : Shown(value);
}

const Json& Field(const Json& object, const char* key) {
  if (!object.contains(key)) throw std::runtime_error(fmt::format("\"{}\" is missing", key));
  return object[key];
}

const Json& List(const Json& object, const char* key) {
  const Json& list = Field(object, key);
  if (!list.is_array()) throw std::runtime_error(fmt::format("\"{}\" must be a list", key));
  return list;
}

bool Has(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null();
}

double Number(const Json& value, std::string_view name, double low, double high) {
  if (!value.is_number() || value < low || value > high) {
    throw std::runtime_error(fmt::format("\"{}\" is {}; it must be a number from {} to {}", name,
                                         Shown(value), low, high));
  }
  return value;
}

std::string PortablePath(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

template <typename Value>
const Value& Lookup(const std::map<std::string, Value>& known, const Json& object,
                    const char* key) {
  const auto found = known.find(Text(Field(object, key)));
  if (found == known.end()) {
    throw std::runtime_error(
        fmt::format("\"{}\" is {}, which is not listed", key, Shown(object[key])));
  }
  return found->second;
}

Box ReadBox(const Json& object, double width, double height) {
  const Json& numbers = List(object, "bbox");
  if (numbers.size() != 4) throw std::runtime_error("\"bbox\" must hold four numbers");
  const auto fraction = [&](size_t index, double side) {
    const double limit = kFurthestFraction * side;
    return static_cast<float>(Number(numbers[index], "bbox", index < 2 ? -limit : 0, limit) / side);
  };
  return Intersection({.x = fraction(0, width),
                       .y = fraction(1, height),
                       .width = fraction(2, width),
                       .height = fraction(3, height)},
                      kWholePicture);
}

// Calls `read` on each entry of a list, and says which one if it fails.
template <typename Read>
void ForEach(const Json& object, const char* key, Read read) {
  const Json& list = List(object, key);
  for (size_t i = 0; i < list.size(); ++i) {
    try {
      read(list[i]);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("in {}[{}]: {}", key, i, error.what()));
    }
  }
}

int64_t FrameNumber(const Json& value) {
  return static_cast<int64_t>(Number(value, "frame_number", 0, kLargestCount));
}

RecordedFile ReadMegaDetectorFile(const Json& image, const std::map<std::string, int>& categories) {
  RecordedFile file{.path = PortablePath(Field(image, "file"))};
  if (Has(image, "failure") || !Has(image, "detections")) {
    file.failure = Has(image, "failure") ? Text(image["failure"]) : "no reason is given";
    return file;
  }
  if (Has(image, "frame_rate")) {
    file.frame_rate = Number(image["frame_rate"], "frame_rate", -1, kLargestCount);
  }
  if (Has(image, "frames_processed")) {
    ForEach(image, "frames_processed",
            [&](const Json& number) { file.frames[FrameNumber(number)]; });
  } else if (!Has(image, "frame_rate")) {
    file.frames[0];
  }
  ForEach(image, "detections", [&](const Json& box) {
    file.frames[Has(box, "frame_number") ? FrameNumber(box["frame_number"]) : 0].push_back(
        {.label = Lookup(categories, box, "category"),
         .score = static_cast<float>(Number(Field(box, "conf"), "conf", 0, 1)),
         .box = ReadBox(box, 1, 1)});
  });
  return file;
}

Recording ReadMegaDetector(const Json& root) {
  Recording recording;
  const Json::json_pointer detector("/info/detector");
  const Json::json_pointer threshold("/info/detector_metadata/typical_detection_threshold");
  if (root.contains(detector)) recording.detector = Text(root[detector]);
  const double confidence = root.contains(threshold)
                                ? Number(root[threshold], "typical_detection_threshold", 0, 1)
                                : kMegaDetectorConfidence;
  // By length first, so that numbers keep their order.
  std::map<std::pair<size_t, std::string>, std::string> names;
  for (const auto& [id, name] : root["detection_categories"].items()) {
    if (!name.is_string()) throw std::runtime_error(fmt::format("category {} has no name", id));
    names[{id.size(), id}] = name;
  }
  std::map<std::string, int> categories;
  for (const auto& [id, name] : names) {
    categories[id.second] = static_cast<int>(recording.labels.size());
    recording.labels.push_back(
        {.name = name, .kind = KindOf(name), .confidence = static_cast<float>(confidence)});
  }
  ForEach(root, "images", [&](const Json& image) {
    recording.files.push_back(ReadMegaDetectorFile(image, categories));
  });
  return recording;
}

Recording ReadCoco(const Json& root) {
  Recording recording;
  std::map<std::string, int> categories;
  ForEach(root, "categories", [&](const Json& category) {
    const std::string name = Field(category, "name");
    Kind kind = KindOf(name);
    if (kind == Kind::kOther && Has(category, "supercategory")) {
      kind = KindOf(Text(category["supercategory"]));
    }
    categories[Text(Field(category, "id"))] = static_cast<int>(recording.labels.size());
    recording.labels.push_back({.name = name, .kind = kind, .confidence = kCocoConfidence});
  });
  struct Picture {
    size_t file;
    double width;
    double height;
  };
  std::map<std::string, Picture> pictures;
  ForEach(root, "images", [&](const Json& image) {
    pictures[Text(Field(image, "id"))] = {
        .file = recording.files.size(),
        .width = Number(Field(image, "width"), "width", 1, kLargestCount),
        .height = Number(Field(image, "height"), "height", 1, kLargestCount)};
    recording.files.push_back(
        {.path = PortablePath(Field(image, "file_name")), .frames = {{0, {}}}});
  });
  ForEach(root, "annotations", [&](const Json& box) {
    const Picture& picture = Lookup(pictures, box, "image_id");
    recording.files[picture.file].frames[0].push_back(
        {.label = Lookup(categories, box, "category_id"),
         .score = Has(box, "score") ? static_cast<float>(Number(box["score"], "score", 0, 1)) : 1,
         .box = ReadBox(box, picture.width, picture.height)});
  });
  return recording;
}

}  // namespace

Recording ParseRecording(std::string_view json) {
  try {
    const Json root = Json::parse(json);
    if (root.contains("detection_categories")) return ReadMegaDetector(root);
    if (root.contains("annotations")) return ReadCoco(root);
  } catch (const Json::parse_error& error) {
    throw std::runtime_error(fmt::format("it is not JSON in UTF-8: {}", error.what()));
  } catch (const Json::exception& error) {
    throw std::runtime_error(error.what());
  }
  throw std::runtime_error(
      "it is neither MegaDetector results, which have \"detection_categories\", nor COCO, which "
      "has \"annotations\"");
}

}  // namespace eyelid
