#pragma once

#include <map>

#include "addons/lamps/lamp_detector.h"
#include "addons/lamps/lamp_track.h"
#include "addons/lamps/light_options.h"
#include "video/media/frame.h"
#include "vision/track/detect_and_track.h"

namespace eyelid::addons {

// Discovers, follows and reads the lamps in one picture or one stretch of video.
class LampReader {
 public:
  struct Method {
    LampDetector detect = DetectStripedLamps;
    Time deadline = 500ms;  // Between discoveries, which is how long a new lamp may go unseen.
    bool single_picture = false;
  };

  LampReader(const LightOptions& options, Method method);

  // It needs every frame: each byte shows in only one or two.
  void Read(const video::Frame& frame);
  void EndClip();

  // Those that are in view.
  [[nodiscard]] std::vector<Lamp> Present() const;
  // And those that have been. One that was lost and then known again by its name is listed once.
  [[nodiscard]] std::vector<Lamp> All() const;
  [[nodiscard]] video::Size size() const {
    return size_;
  }  // Of the upright picture, in stored pixels.
  [[nodiscard]] int64_t discoveries() const { return discoveries_; }

 private:
  void Draw(const video::Frame& frame, Plane& picture);
  void Rediscover(Time time);
  [[nodiscard]] bool IsBackdrop(const vision::DetectAndTrack::Target& target) const;
  void Retire(
      const std::function<bool(const vision::DetectAndTrack::Target&, const LampTrack&)>& test);

  LightOptions options_;
  Method method_;
  video::Scaler scaler_;
  Plane turned_;
  vision::DetectAndTrack tracking_;
  std::map<int, LampTrack> tracks_;  // By target.
  std::vector<Lamp> gone_;
  video::Size size_;
  int64_t discoveries_ = 0;
};

}  // namespace eyelid::addons
