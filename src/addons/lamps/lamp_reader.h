#pragma once

#include <map>

#include "addons/lamps/lamp_detector.h"
#include "addons/lamps/lamp_track.h"
#include "addons/lamps/light_options.h"
#include "video/media/frame.h"
#include "vision/track/detect_and_track.h"

namespace eyelid::addons {

// Detects, tracks and reads the lamps in one picture or one stretch of video.
class LampReader {
 public:
  struct Method {
    LampDetector detect = DetectStripedLamps;
    // The maximum time between detector runs, which is how long a new lamp may go unseen.
    Time deadline = 500ms;
    bool single_picture = false;
  };

  LampReader(const LightOptions& options, Method method);

  // Call this with every frame, because each byte shows in only one or two.
  void Read(const video::Frame& frame);
  void EndClip();

  // Returns the lamps that are in view.
  [[nodiscard]] std::vector<Lamp> Present() const;
  // Returns every lamp seen so far. A lamp that was lost and then recognised again, such as by its
  // message or tone, is listed once.
  [[nodiscard]] std::vector<Lamp> All() const;
  // Returns the size of the upright picture, in stored pixels.
  [[nodiscard]] video::Size size() const { return size_; }

 private:
  void ExtractBrightness(const video::Frame& frame, Plane& picture);
  void Detect(Time time);
  [[nodiscard]] bool IsBehindLamp(const vision::DetectAndTrack::Target& target) const;
  void EndTracksIf(const std::function<bool(const vision::DetectAndTrack::Target&,
                                            const LampTrack&)>& predicate);

  LightOptions options_;
  Method method_;
  video::Scaler scaler_;
  Plane untransposed_;
  vision::DetectAndTrack tracking_;
  std::map<int, LampTrack> tracks_;  // The tracks, by target id.
  std::vector<Lamp> finished_;
  video::Size size_;
};

}  // namespace eyelid::addons
