#include "teacher/recorded_teacher.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/files.h"
#include "teacher/digest.h"
#include "teacher/recording.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

// A path's parts, the file's name first.
std::vector<std::string> Reversed(const fs::path& path) {
  const fs::path relative = path.lexically_normal().relative_path();
  std::vector<std::string> parts(relative.begin(), relative.end());
  std::ranges::reverse(parts);
  return parts;
}

class RecordedTeacher : public Teacher {
 public:
  RecordedTeacher(std::string file_name, std::string_view json, fs::path root, Time tolerance)
      : file_name_(std::move(file_name)),
        recording_(ParseRecording(json)),
        // Each of a detector's files is the same teacher. One that names none stands alone.
        identity_(recording_.detector.empty() ? Digest().Add(json).Finish()
                                              : "recorded " + recording_.detector),
        root_(std::move(root)),
        tolerance_(tolerance) {
    for (const RecordedFile& file : recording_.files) by_path_.emplace(Reversed(file.path), &file);
  }

  [[nodiscard]] std::string name() const override {
    if (recording_.detector.empty()) return file_name_;
    return fmt::format("{}, recorded in {}", recording_.detector, file_name_);
  }
  [[nodiscard]] std::vector<Label> labels() const override { return recording_.labels; }
  [[nodiscard]] std::string identity() const override { return identity_; }
  [[nodiscard]] bool sees() const override { return false; }

  std::vector<Detection> Detect(const Query& query) override {
    const RecordedFile& file = Find(query.source);
    if (!file.failure.empty()) Fail("records a failure for this file: " + file.failure);
    // Every card has an IMG_0001.JPG, and one card's answers must not pass for another's.
    const std::string& claimant = claimants_.try_emplace(&file, query.source).first->second;
    if (claimant != query.source) {
      Fail(fmt::format("has one \"{}\", which was already taken for {}", file.path, claimant));
    }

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
  // The two were written from different roots, so one path has only to end with the other.
  [[nodiscard]] const RecordedFile& Find(std::string_view source) const {
    const std::vector<std::string> whole = Reversed(root_ / source);
    const size_t own_depth = Reversed(source).size();
    for (std::vector<std::string> ending = whole; !ending.empty(); ending.pop_back()) {
      const auto ends_so = [&](auto entry) {
        return entry != by_path_.end() && entry->first.size() >= ending.size() &&
               std::equal(ending.begin(), ending.end(), entry->first.begin());
      };
      const auto first = by_path_.lower_bound(ending);
      if (!ends_so(first)) continue;
      if (first->first == ending) return *first->second;
      if (ending.size() < own_depth) continue;
      if (ends_so(std::next(first))) {
        Fail(fmt::format(R"(has both "{}" and "{}": scan the folder that it was made from)",
                         first->second->path, std::next(first)->second->path));
      }
      return *first->second;
    }
    Fail("has no entry for this file");
  }

  [[noreturn]] void Fail(const std::string& problem) const {
    throw std::runtime_error(fmt::format("the recorded teacher {} {}", file_name_, problem));
  }

  std::string file_name_;
  Recording recording_;
  std::string identity_;
  fs::path root_;
  Time tolerance_;
  std::map<std::vector<std::string>, const RecordedFile*> by_path_;
  std::map<const RecordedFile*, std::string> claimants_;
};

}  // namespace

std::unique_ptr<Teacher> LoadRecordedTeacher(const fs::path& path, fs::path root, Time tolerance) {
  const std::string json = ReadFile(path);
  try {
    return std::make_unique<RecordedTeacher>(path.filename().string(), json, std::move(root),
                                             tolerance);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot use {} as a teacher: {}", path.string(), error.what()));
  }
}

}  // namespace eyelid
