#pragma once

#include "run/scan/segment_group.h"
#include "video/media/frame_source.h"

namespace eyelid::run {

// Takes one camera's videos, in order, through the gates of its views. The camera pipeline sees
// consecutive segments as one clip, and they are marked complete when no later frame can change
// their events.
class VideoScan {
 public:
  // What is known of one file when its end is reached.
  struct FileSummary {
    Time footage{};
    int64_t events = 0;      // The number of events that start in the file.
    bool has_event = false;  // True even if the event started in an earlier file.
  };

  // In a second pass, each file's log has all of the first pass's observations, plus whatever the
  // gate now adds. The first pass's results are kept until a segment group is complete. The job
  // must outlive this object.
  VideoScan(CameraJob& job, bool second_pass) : job_(job), second_pass_(second_pass) {}

  // Returns whether a video that an earlier run completed needs no more work. If so, it is added to
  // videos().
  bool Skip(size_t file, const storage::FileRecord& entry);
  // `earlier` is the file's record in the scan store, or holds only its file key if there is none.
  // An error after the first frame becomes the file's failure, and the events before it are kept.
  // An error before the first frame throws.
  FileSummary Scan(size_t file, const storage::FileRecord& earlier, video::VideoReader& reader);
  // Ends the current recording, if there is one.
  void Finish();
  // Gives up the second pass over the current segment group, and stores this entry with a warning.
  void Abandon(storage::FileRecord first_pass_entry, const std::string& cause);
  static bool WasAbandoned(const storage::FileResult& file);

  [[nodiscard]] bool abandoned_any() const { return abandoned_; }
  // The indices of all the videos that have been scanned or skipped.
  [[nodiscard]] const std::vector<size_t>& videos() const { return videos_; }

 private:
  storage::FileRecord& entry() { return group_.value().segments().back().entry; }
  pipeline::Camera& camera() { return view_state_->camera.value(); }
  pipeline::LocalHub& hub() { return view_state_->hub.value(); }

  bool NowFollows(size_t file, const storage::FileRecord& next);
  bool RestoreGroup(size_t videos_before, const storage::SegmentBoundary& next);
  bool Resume(size_t file, const storage::FileRecord& earlier);
  void Begin(size_t file, const storage::FileRecord& earlier, const video::MediaInfo& info,
             const video::Frame& first);
  std::optional<Time> ContinuationStart(size_t file, const storage::FileRecord& next,
                                        const CameraViews::ViewState& view_state,
                                        const video::Frame& first);
  void ReuseResponses(const storage::FileRecord& earlier);
  [[nodiscard]] bool Skims() const;
  bool ProcessFrames(size_t file, video::FrameSource& source, std::optional<video::Frame> first,
                     TimeSpan part);
  bool FollowsGap(Time time, std::optional<Time> next_time);
  void Process(video::Frame frame, std::optional<Time> next_time);
  void BeginCameraClip();
  void EndCameraClip();
  void DrainResponses();
  void UpdateResumePoint(Time time);
  void Store();
  void CloseGroup(bool complete);
  void EndFile(const storage::FileRecord& earlier, bool whole);

  CameraJob& job_;
  bool second_pass_;
  bool abandoned_ = false;
  bool skimming_missed_ = false;
  std::vector<size_t> videos_;
  std::optional<SegmentGroup> group_;
  std::optional<size_t> first_new_;  // The group's first file that this run has read.
  CameraViews::ViewState* view_state_ = nullptr;
  bool in_clip_ = false;  // True between the camera's BeginClip() and EndClip().
  Time last_frame_{};
  Time last_interval_{};  // The interval before the last frame, or zero if it was a gap.

  std::vector<pipeline::Observation> first_pass_;  // The current file's log from the first pass.
  Time answered_until_{};  // The time of an earlier run's last response in the current file.
  std::optional<storage::ResumePoint> resume_candidate_;
  Time last_resume_point_{};
  Throttle cutting_{5s};
};

}  // namespace eyelid::run
