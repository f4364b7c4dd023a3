#pragma once

#include <functional>

#include "media/video_reader.h"
#include "scan/scan_context.h"

namespace eyelid {

// Takes one camera's pictures through its gate, in the order in which they were taken.
//
// A subject is seldom in one picture alone. So each find brings its neighbours and the rest of its
// burst to the teacher, backwards as well as forwards.
class PictureScan {
 public:
  // Called after each picture of a second pass. Returns whether to go on.
  using AfterPicture = std::function<bool(const Input&)>;

  explicit PictureScan(ScanContext& scan) : scan_(scan) {}

  // `number` is the file's place among all those of the scan. The input and the result must outlive
  // this. Throws if the teacher fails on it.
  void Look(const Input& input, int64_t number, const Frame& frame, FileResult& file);
  // Takes note of a clip among the pictures.
  void NoteClip(int64_t number, const FileResult& file);

  // If an audit has found a miss, gives the retrained gate what was skipped.
  void SecondPass(const AfterPicture& after_picture);

 private:
  struct Shot {
    const Input* input = nullptr;
    int64_t number = 0;
    const FileResult* result = nullptr;
    FileResult* picture = nullptr;  // The same, unless it is a clip.

    [[nodiscard]] bool Beside(const Shot& other) const;
  };

  void Show(const Shot& shot, const Frame& frame, Still still);
  void ShowAgain(const Shot& shot, const Still& still);
  void Spread(size_t find);

  ScanContext& scan_;
  Site::Station* station_ = nullptr;
  std::vector<Shot> shots_;
  std::optional<size_t> last_find_;
  bool missed_ = false;
};

}  // namespace eyelid
