#pragma once

#include "pipeline/events/picture_events.h"
#include "run/scan/camera_job.h"

namespace eyelid::run {

// Takes one camera's pictures through its gate, in the order in which they were taken.
//
// A subject is seldom in one picture alone. So each find brings its neighbours and the rest of its
// burst to the teacher, backwards as well as forwards.
class PictureScan {
 public:
  // The table must outlive it.
  explicit PictureScan(CameraJob& table) : table_(table), shots_(table.inputs.size()) {}

  // `answer` is the teacher's, if that was asked ahead. Throws if the teacher fails on it.
  void Process(size_t file, const video::Frame& frame,
               std::optional<std::vector<vision::Detection>> answer, storage::FileRecord& entry);
  // Takes note of a picture that an earlier run completed.
  void Skip(size_t file, const storage::FileRecord& entry);
  // Takes note of a clip with an event among the pictures.
  void OnClipWithEvent(size_t file, const std::optional<WallClock>& start);

  // If an audit has found a miss, gives the retrained gate what was skipped.
  void SecondPass();

 private:
  // All that is kept in memory of each file.
  struct Shot {
    std::optional<Time> taken;
    bool passed_over = false;
    bool owed_a_look = false;  // In a second pass, if there is one.
    bool found = false;
  };

  [[nodiscard]] bool Beside(size_t one, size_t other) const;
  void Note(size_t file, const storage::FileRecord& entry);
  void Show(size_t file, const video::Frame& frame, pipeline::Picture still,
            std::optional<std::vector<vision::Detection>> answer, storage::FileRecord& entry);
  void ShowAgain(size_t file, const pipeline::Picture& still);
  void Spread(size_t find);

  CameraJob& table_;
  std::vector<Shot> shots_;
  std::map<int, pipeline::RecentDetections> recent_finds_;  // By view.
  std::optional<size_t> last_find_;
  bool missed_ = false;
  bool to_mend_ = false;
};

}  // namespace eyelid::run
