#pragma once

#include "pipeline/events/picture_events.h"
#include "run/scan/camera_job.h"

namespace eyelid::run {

// Takes one camera's pictures through its gate, in the order in which they were taken.
//
// A subject is seldom in one picture alone. So when one is found, the neighbouring pictures and the
// rest of the burst are sent to the teacher, backwards as well as forwards.
class PictureScan {
 public:
  // The job must outlive this object.
  explicit PictureScan(CameraJob& job) : job_(job), states_(job.inputs.size()) {}

  // `response` is the teacher's, if it was prefetched. Throws if the teacher fails on the picture.
  void Process(size_t file, const video::Frame& frame,
               std::optional<std::vector<vision::Detection>> response, storage::FileRecord& entry);
  // Records a picture that an earlier run completed.
  void Skip(size_t file, const storage::FileRecord& entry);
  // Records a video with an event that lies among the pictures, and sends its neighbours to the
  // teacher.
  void OnClipWithEvent(size_t file, const std::optional<WallClock>& start);

  // If an audit has found a miss, runs the retrained gate over the skipped pictures.
  void SecondPass();

 private:
  // All that is kept in memory of each file.
  struct PictureState {
    std::optional<Time> taken;
    bool rejected_by_gate = false;
    bool awaits_second_pass = false;  // True if a second pass should process it again.
    bool found = false;
  };

  [[nodiscard]] bool AreNeighbours(size_t one, size_t other) const;
  void UpdateState(size_t file, const storage::FileRecord& entry);
  void RunThroughGate(size_t file, const video::Frame& frame, pipeline::Picture picture,
                      std::optional<std::vector<vision::Detection>> response,
                      storage::FileRecord& entry);
  void Reprocess(size_t file, const pipeline::Picture& picture);
  void SendNeighbours(size_t find);

  CameraJob& job_;
  std::vector<PictureState> states_;
  std::map<int, pipeline::RecentDetections> recent_finds_;  // By view.
  std::optional<size_t> last_find_;
  bool missed_ = false;
  bool retrain_pending_ = false;
};

}  // namespace eyelid::run
