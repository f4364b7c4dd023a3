#pragma once

#include "run/scan/segment_group.h"
#include "video/media/frame_source.h"

namespace eyelid::run {

// Takes one camera's videos, in order, through its stations. Consecutive segments are one clip to
// the camera, and are entered as complete when no later frame can change their events.
class VideoScan {
 public:
  // Of one file, so far as is known at its end.
  struct FileSummary {
    Time footage{};
    int64_t events = 0;      // That start in it.
    bool has_event = false;  // Whether or not that started in it.
  };

  // In a second pass, each log has all that the first one's has, and whatever the gate now adds.
  // The first pass's results stand until a passage is complete. The table must outlive it.
  VideoScan(CameraJob& table, bool second_pass) : table_(table), second_pass_(second_pass) {}

  // Whether a video that an earlier run completed needs nothing more. If so, it is taken as read.
  bool Skip(size_t file, const storage::FileRecord& entry);
  // `earlier` is what the ledger has of it, or else only its card.
  // What goes wrong after the first frame becomes the file's failure, and keeps the events before
  // it. Before that, it throws.
  FileSummary Scan(size_t file, const storage::FileRecord& earlier, video::VideoReader& reader);
  // Ends the recording that is going on, if one is.
  void Finish();
  // Gives up the second pass over the present passage, with a warning on this entry.
  void Abandon(storage::FileRecord standing, const std::string& cause);
  static bool WasAbandoned(const storage::FileResult& file);

  [[nodiscard]] bool abandoned_any() const { return abandoned_; }
  // All that have been scanned or skipped.
  [[nodiscard]] const std::vector<size_t>& videos() const { return videos_; }

 private:
  storage::FileRecord& entry() { return group_.value().segments().back().entry; }
  pipeline::Camera& camera() { return view_state_->camera.value(); }

  bool NowFollows(size_t file, const storage::FileRecord& next);
  bool Recall(size_t videos_before, const storage::SegmentBoundary& next);
  bool Resume(size_t file, const storage::FileRecord& earlier);
  void Begin(size_t file, const storage::FileRecord& earlier, const video::MediaInfo& info,
             const video::Frame& first);
  std::optional<Time> FollowOn(size_t file, const storage::FileRecord& next,
                               const CameraViews::ViewState& view_state, const video::Frame& first);
  void ReuseAnswers(const storage::FileRecord& earlier);
  [[nodiscard]] bool Skims() const;
  bool Play(size_t file, video::FrameSource& source, std::optional<video::Frame> first,
            TimeSpan part);
  bool FollowsGap(Time time, std::optional<Time> next_time);
  void Process(video::Frame frame, std::optional<Time> next_time);
  void Roll();
  void StopRolling();
  void Settle();
  void Mark(Time time);
  void Store();
  void ClosePassage(bool complete);
  void EndFile(const storage::FileRecord& earlier, bool whole);

  CameraJob& table_;
  bool second_pass_;
  bool abandoned_ = false;
  bool skimming_missed_ = false;
  std::vector<size_t> videos_;
  std::optional<SegmentGroup> group_;
  std::optional<size_t> first_new_;  // The passage's first file that this run has read.
  CameraViews::ViewState* view_state_ = nullptr;
  bool rolling_ = false;  // The camera is in a clip.
  Time last_frame_{};
  Time last_interval_{};  // Before that frame, unless it was a gap.
  pipeline::TrackRemapper splice_;
  std::vector<pipeline::Observation> first_pass_;  // Of the present file.
  Time answered_until_{};                          // In that, by an earlier run.
  std::optional<storage::ResumePoint> candidate_;
  Time marked_{};
  Throttle cutting_{5s};
};

}  // namespace eyelid::run
