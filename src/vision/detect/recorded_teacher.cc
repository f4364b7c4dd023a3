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

// This is several times the size of a recording of a million pictures.
constexpr uintmax_t kMaxRecordingBytes = uintmax_t{4} << 30;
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
  if (fs::file_size(path) > kMaxRecordingBytes)
    throw std::runtime_error(fmt::format("it is over {} GB: divide it", kMaxRecordingBytes >> 30));
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category());
  return ParseRecording(file);
}

class RecordedTeacher : public Teacher {
 public:
  RecordedTeacher(const fs::path& path, const ReplayOptions& options)
      : file_name_(path.filename()),
        recording_(ReadRecording(path)),
        // All recordings by one detector are the same teacher. A recording that names no detector
        // is identified by its content.
        identity_(recording_.detector.empty() ? FileDigest(path)
                                              : "recorded " + recording_.detector),
        root_(options.root),
        tolerance_(options.tolerance) {
    for (const RecordedFile& file : recording_.files) by_path_.emplace(Reversed(file.path), &file);
    // Every memory card has an IMG_0001.JPG, and one card's results must not pass for another's.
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

  std::vector<Detection> Detect(const TeacherInput& input) override {
    const Match match = Find(input.source);
    if (match.file == nullptr) Fail(match.problem);
    const RecordedFile& file = *match.file;
    if (!file.failure.empty()) Fail("records a failure for this file: " + file.failure);
    if (const auto rival = contested_.find(input.source); rival != contested_.end())
      Fail(fmt::format("has one \"{}\", which was already taken for {}", file.path, rival->second));
    if (file.representative) return RepresentativeBoxesNear(file, input.frame_number);

    const auto distance = [&](const auto& frame) {
      return std::abs(frame.first - input.frame_number);
    };
    auto nearest = file.frames.lower_bound(input.frame_number);
    if (nearest != file.frames.begin() &&
        (nearest == file.frames.end() || distance(*std::prev(nearest)) <= distance(*nearest))) {
      --nearest;
    }
    const double reach = std::max(file.frame_rate, 0.0) * Seconds(tolerance_ + Time(1));
    if (nearest == file.frames.end() || static_cast<double>(distance(*nearest)) > reach) {
      Fail(fmt::format("has no answer near frame {} ({:.2f} s); was it recorded at a lower --fps?",
                       input.frame_number, Seconds(input.time)));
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

  // The recording and the scan may have different roots, so one path only has to end with the
  // other.
  [[nodiscard]] Match Find(std::string_view source) const {
    const size_t own_length = Reversed(source).size();
    // The recording's paths are in UTF-8, as Eyelid writes them.
    for (std::string ending = Reversed(ValidUtf8(root_ / source)); !ending.empty();
         ending.erase(ending.rfind('/', ending.size() - 2) + 1)) {
      const auto has_ending = [&](auto entry) {
        return entry != by_path_.end() && entry->first.starts_with(ending);
      };
      const auto first = by_path_.lower_bound(ending);
      if (!has_ending(first)) continue;
      if (first->first == ending) return {first->second};
      if (ending.size() < own_length) continue;
      if (!has_ending(std::next(first))) return {first->second};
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
  // Maps each source whose recorded file was already taken to the source that took it.
  std::map<std::string, std::string, std::less<>> contested_;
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
