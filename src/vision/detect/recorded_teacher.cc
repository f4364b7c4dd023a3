#include "vision/detect/recorded_teacher.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "base/json.h"
#include "vision/detect/recording.h"
#include "vision/detect/sha256.h"

namespace eyelid::vision {
namespace {

namespace fs = std::filesystem;

// Several times that of a million pictures.
constexpr uintmax_t kLargestRecording = uintmax_t{4} << 30;
// A representative frame's boxes go to this many analysed frames, from the last one that is not
// after it. A subject that is not seen to move must be found more than once to make an event.
constexpr int kRepresentativeIntervals = 3;
// Where a video's rate is not recorded, a high guess only makes its events longer.
constexpr double kAssumedFrameRate = 60;

// A path's parts, the file's name first, each with a slash after it.
std::string Reversed(const fs::path& path) {
  std::string parts;
  for (const fs::path& part : path.lexically_normal().relative_path())
    parts.insert(0, part.string() + '/');
  return parts;
}

Recording ReadRecording(const fs::path& path) {
  if (fs::file_size(path) > kLargestRecording)
    throw std::runtime_error(fmt::format("it is over {} GB: divide it", kLargestRecording >> 30));
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category());
  return ParseRecording(file);
}

class RecordedTeacher : public Teacher {
 public:
  RecordedTeacher(const fs::path& path, const ReplayOptions& options)
      : file_name_(path.filename()),
        recording_(ReadRecording(path)),
        // Each of a detector's files is the same teacher. One that names none stands alone.
        identity_(recording_.detector.empty() ? FileDigest(path)
                                              : "recorded " + recording_.detector),
        root_(options.root),
        tolerance_(options.tolerance) {
    for (const RecordedFile& file : recording_.files) by_path_.emplace(Reversed(file.path), &file);
    // Every card has an IMG_0001.JPG, and one card's answers must not pass for another's.
    std::vector<std::string_view> claimants(recording_.files.size());
    for (const std::string_view source : options.sources) {
      const RecordedFile* file = Find(source).file;
      if (file == nullptr) continue;
      representative_ = representative_ || file->representative;
      std::string_view& claimant = claimants[file - recording_.files.data()];
      if (!claimant.empty()) contested_.emplace(source, claimant);
      if (claimant.empty()) claimant = source;
    }
  }

  [[nodiscard]] std::string name() const override {
    if (recording_.detector.empty()) return file_name_;
    return fmt::format("{}, recorded in {}", recording_.detector, file_name_);
  }
  [[nodiscard]] std::vector<Label> labels() const override { return recording_.labels; }
  [[nodiscard]] std::string identity() const override { return identity_; }
  [[nodiscard]] bool uses_pixels() const override { return false; }
  [[nodiscard]] bool lists_representative_frames() const override { return representative_; }

  std::vector<Detection> Detect(const TeacherInput& query) override {
    const Match match = Find(query.source);
    if (match.file == nullptr) Fail(match.problem);
    const RecordedFile& file = *match.file;
    if (!file.failure.empty()) Fail("records a failure for this file: " + file.failure);
    if (const auto rival = contested_.find(query.source); rival != contested_.end())
      Fail(fmt::format("has one \"{}\", which was already taken for {}", file.path, rival->second));
    if (file.representative) return RepresentativeBoxesNear(file, query.frame_number);

    const auto distance = [&](const auto& frame) {
      return std::abs(frame.first - query.frame_number);
    };
    auto nearest = file.frames.lower_bound(query.frame_number);
    if (nearest != file.frames.begin() &&
        (nearest == file.frames.end() || distance(*std::prev(nearest)) <= distance(*nearest))) {
      --nearest;
    }
    const double reach = std::max(file.frame_rate, 0.0) * Seconds(tolerance_ + Time(1));
    if (nearest == file.frames.end() || static_cast<double>(distance(*nearest)) > reach) {
      Fail(fmt::format("has no answer near frame {} ({:.2f} s); was it recorded at a lower --fps?",
                       query.frame_number, Seconds(query.time)));
    }
    return nearest->second;
  }

 private:
  struct Match {
    const RecordedFile* file = nullptr;
    std::string problem;
  };

  [[nodiscard]] std::vector<Detection> RepresentativeBoxesNear(const RecordedFile& video,
                                                               int64_t frame_number) const {
    const double frame_rate = video.frame_rate > 0 ? video.frame_rate : kAssumedFrameRate;
    const auto interval =
        static_cast<int64_t>(std::max(1.0, std::ceil(frame_rate * Seconds(2 * tolerance_))));
    std::vector<Detection> boxes;
    for (auto frame =
             video.frames.lower_bound(frame_number - (kRepresentativeIntervals - 1) * interval);
         frame != video.frames.end() && frame->first < frame_number + interval; ++frame)
      boxes.insert(boxes.end(), frame->second.begin(), frame->second.end());
    return boxes;
  }

  // The two were written from different roots, so one path has only to end with the other.
  [[nodiscard]] Match Find(std::string_view source) const {
    const size_t own_length = Reversed(source).size();
    // Its names are in UTF-8, as we write them.
    for (std::string ending = Reversed(ValidUtf8(root_ / source)); !ending.empty();
         ending.erase(ending.rfind('/', ending.size() - 2) + 1)) {
      const auto ends_so = [&](auto entry) {
        return entry != by_path_.end() && entry->first.starts_with(ending);
      };
      const auto first = by_path_.lower_bound(ending);
      if (!ends_so(first)) continue;
      if (first->first == ending) return {first->second};
      if (ending.size() < own_length) continue;
      if (!ends_so(std::next(first))) return {first->second};
      return {.problem =
                  fmt::format(R"(has both "{}" and "{}": scan the folder that it was made from)",
                              first->second->path, std::next(first)->second->path)};
    }
    return {.problem = "has no entry for this file"};
  }

  [[noreturn]] void Fail(const std::string& problem) const {
    throw std::runtime_error(fmt::format("the recorded teacher {} {}", file_name_, problem));
  }

  std::string file_name_;
  Recording recording_;
  std::string identity_;
  fs::path root_;
  Time tolerance_;
  bool representative_ = false;
  std::map<std::string, const RecordedFile*> by_path_;
  std::map<std::string, std::string, std::less<>> contested_;  // With the source that came first.
};

}  // namespace

std::unique_ptr<Teacher> LoadRecordedTeacher(const fs::path& path, const ReplayOptions& options) {
  try {
    return std::make_unique<RecordedTeacher>(path, options);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot use {} as a teacher: {}", path.string(), error.what()));
  }
}

}  // namespace eyelid::vision
