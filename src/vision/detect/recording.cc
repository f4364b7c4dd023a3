#include "vision/detect/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>
#include <stdexcept>

#include "base/json.h"

namespace eyelid::vision {
namespace {

constexpr double kMegaDetectorConfidence = 0.2;  // This is the format's default.
// The format has no threshold, so this means more likely than not.
constexpr float kCocoConfidence = 0.5F;
// A detector's box may overhang the picture, but not by a whole picture.
constexpr double kMaxBoxFraction = 2;
constexpr double kMaxRecordedCount = 1e12;
constexpr int kMaxJsonDepth = 32;  // The formats have five levels.

std::string DescribeJson(const Json& value) {
  return value.is_structured() ? value.type_name() : value.dump();
}

// Tools differ on whether ids are numbers or strings.
std::string Text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : DescribeJson(value);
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
                                         DescribeJson(value), low, high));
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
        fmt::format("\"{}\" is {}, which is not listed", key, DescribeJson(object[key])));
  }
  return found->second;
}

Box ReadBox(const Json& object, double width, double height) {
  const Json& numbers = List(object, "bbox");
  if (numbers.size() != 4) throw std::runtime_error("\"bbox\" must hold four numbers");
  const auto fraction = [&](size_t index, double side) {
    const double limit = kMaxBoxFraction * side;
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

// A JSON file whose long lists are read an entry at a time, because a large survey would take
// gigabytes as one tree.
class Document {
 public:
  explicit Document(std::istream& text) : text_(text), head_(Read({}, {})) {}

  // The whole document, except for the entries of the "images" and "annotations" lists.
  [[nodiscard]] const Json& head() const { return head_; }

  void ForEachOf(const char* list, const std::function<void(const Json&)>& read) {
    List(head_, list);
    Read(list, read);
  }

 private:
  Json Read(std::string_view wanted, const std::function<void(const Json&)>& read) {
    using Event = Json::parse_event_t;
    text_.clear();
    text_.seekg(0);
    std::string key;
    std::streamoff start = 0;
    size_t index = 0;
    return Json::parse(text_, [&](int depth, Event event, Json& value) {
      if (depth > kMaxJsonDepth)
        throw std::runtime_error(fmt::format("it nests over {} deep", kMaxJsonDepth));
      if (depth == 1 && event == Event::key) key = value;
      if (depth != 2 || (key != "images" && key != "annotations")) return true;
      if (key != wanted) return false;
      if (event == Event::object_start || event == Event::array_start) {
        start = text_.tellg();
        return true;
      }
      try {
        read(value);
      } catch (const std::exception& error) {
        throw std::runtime_error(
            fmt::format("line {}, in {}[{}]: {}", LineAt(start), key, index, error.what()));
      }
      ++index;
      return false;
    });
  }

  int64_t LineAt(std::streamoff offset) {
    text_.seekg(0);
    int64_t line = 1;
    for (; offset > 0; --offset) line += text_.get() == '\n' ? 1 : 0;
    return line;
  }

  std::istream& text_;
  Json head_;
};

int64_t FrameNumber(const Json& value) {
  return static_cast<int64_t>(Number(value, "frame_number", 0, kMaxRecordedCount));
}

RecordedFile ReadMegaDetectorFile(const Json& image, const std::map<std::string, int>& categories) {
  RecordedFile file{.path = PortablePath(Field(image, "file"))};
  if (Has(image, "failure") || !Has(image, "detections")) {
    file.failure = Has(image, "failure") ? Text(image["failure"]) : "no reason is given";
    return file;
  }
  file.is_video = Has(image, "frame_rate") || Has(image, "frames_processed");
  if (Has(image, "frame_rate")) {
    file.frame_rate = Number(image["frame_rate"], "frame_rate", -1, kMaxRecordedCount);
  }
  if (Has(image, "frames_processed")) {
    ForEach(image, "frames_processed",
            [&](const Json& number) { file.frames[FrameNumber(number)]; });
  }
  ForEach(image, "detections", [&](const Json& box) {
    file.is_video = file.is_video || Has(box, "frame_number");
    // A video's boxes need frame numbers: in frame 0, they would leave its other frames reading as
    // empty.
    const bool numbered = Has(box, "frame_number") || file.frames.size() > 1;
    std::vector<Detection>& frame =
        file.frames[numbered ? FrameNumber(Field(box, "frame_number")) : 0];
    // The format takes an unlisted category for no detection. MegaDetector's repeat elimination
    // removes a box by negating its score.
    const auto category = categories.find(Text(Field(box, "category")));
    if (category == categories.end()) return;
    const double score = Number(Field(box, "conf"), "conf", -1, 1);
    if (score >= 0)
      frame.push_back({category->second, static_cast<float>(score), ReadBox(box, 1, 1)});
  });
  if (!file.is_video) file.frames[0];
  return file;
}

bool HasEachLabelInOneFrame(const RecordedFile& video) {
  std::map<int, int64_t> frame_of_label;
  for (const auto& [number, detections] : video.frames) {
    for (const Detection& detection : detections) {
      if (frame_of_label.try_emplace(detection.label, number).first->second != number) return false;
    }
  }
  return true;
}

// By default MegaDetector keeps a video's best box for each category, and its file does not say so.
// A video with no box is taken to be of that kind if one with a box is.
void MarkRepresentativeFrames(std::span<RecordedFile> files) {
  const auto fits = [](const RecordedFile& file) {
    return file.is_video && HasEachLabelInOneFrame(file);
  };
  const auto shows_it = [&](const RecordedFile& file) {
    return fits(file) && std::ranges::any_of(
                             file.frames, [](const auto& frame) { return !frame.second.empty(); });
  };
  if (std::ranges::none_of(files, shows_it)) return;
  for (RecordedFile& file : files) file.representative = fits(file);
}

// `own` is what Eyelid writes of each label, since the format has one threshold and no groups.
Label ReadLabel(const std::string& name, double confidence, const Json& own) {
  if (!own.contains(name)) return {name, KindOf(name), static_cast<float>(confidence)};
  return {name, KindOf(Text(Field(own[name], "group"))),
          static_cast<float>(Number(Field(own[name], "threshold"), "threshold", 0, 1))};
}

Recording ReadMegaDetector(Document& document) {
  const Json& root = document.head();
  Recording recording;
  const Json::json_pointer detector("/info/detector");
  const Json::json_pointer threshold("/info/detector_metadata/typical_detection_threshold");
  const Json::json_pointer labels("/info/detector_metadata/eyelid_labels");
  const Json own_labels = root.contains(labels) ? root[labels] : Json();
  if (root.contains(detector)) recording.detector = Text(root[detector]);
  const double confidence = root.contains(threshold)
                                ? Number(root[threshold], "typical_detection_threshold", 0, 1)
                                : kMegaDetectorConfidence;
  // The ids are sorted by length first, so that numbers keep their order.
  std::map<std::pair<size_t, std::string>, std::string> names;
  for (const auto& [id, name] : root["detection_categories"].items()) {
    if (!name.is_string()) throw std::runtime_error(fmt::format("category {} has no name", id));
    names[{id.size(), id}] = name;
  }
  std::map<std::string, int> categories;
  for (const auto& [id, name] : names) {
    categories[id.second] = static_cast<int>(recording.labels.size());
    recording.labels.push_back(ReadLabel(name, confidence, own_labels));
  }
  document.ForEachOf("images", [&](const Json& image) {
    recording.files.push_back(ReadMegaDetectorFile(image, categories));
  });
  // Eyelid writes every box of every frame that it lists.
  if (own_labels.is_null()) MarkRepresentativeFrames(recording.files);
  return recording;
}

Recording ReadCoco(Document& document) {
  const Json& root = document.head();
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
  document.ForEachOf("images", [&](const Json& image) {
    pictures[Text(Field(image, "id"))] = {
        .file = recording.files.size(),
        .width = Number(Field(image, "width"), "width", 1, kMaxRecordedCount),
        .height = Number(Field(image, "height"), "height", 1, kMaxRecordedCount)};
    recording.files.push_back(
        {.path = PortablePath(Field(image, "file_name")), .frames = {{0, {}}}});
  });
  document.ForEachOf("annotations", [&](const Json& box) {
    const Picture& picture = Lookup(pictures, box, "image_id");
    recording.files[picture.file].frames[0].push_back(
        {.label = Lookup(categories, box, "category_id"),
         .score = Has(box, "score") ? static_cast<float>(Number(box["score"], "score", 0, 1)) : 1,
         .box = ReadBox(box, picture.width, picture.height)});
  });
  return recording;
}

}  // namespace

Recording ParseRecording(std::istream& json) {
  try {
    Document document(json);
    if (document.head().contains("detection_categories")) return ReadMegaDetector(document);
    if (document.head().contains("annotations")) return ReadCoco(document);
  } catch (const Json::parse_error& error) {
    throw std::runtime_error(fmt::format("it is not JSON in UTF-8: {}", error.what()));
  } catch (const Json::exception& error) {
    throw std::runtime_error(error.what());
  }
  throw std::runtime_error(
      "it is neither MegaDetector results, which have \"detection_categories\", nor COCO, which "
      "has \"annotations\"");
}

}  // namespace eyelid::vision
