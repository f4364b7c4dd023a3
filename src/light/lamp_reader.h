#pragma once

#include <map>

#include "light/discovery.h"
#include "light/dossier.h"
#include "light/light_options.h"
#include "media/frame.h"
#include "track/pursuit.h"

namespace eyelid {

// Discovers, follows and reads the lamps in one picture or one stretch of video.
class LampReader {
 public:
  struct Method {
    Discover discover = DiscoverStripes;
    Time deadline = 500ms;  // Between discoveries, which is how long a new lamp may go unseen.
    bool still = false;
  };

  LampReader(const LightOptions& options, Method method);

  // It needs every frame: each byte shows in only one or two.
  void Read(const Frame& frame);
  void EndClip();

  // Those that are in view.
  [[nodiscard]] std::vector<Lamp> Present() const;
  // And those that have been. One that was lost and then known again by its name is listed once.
  [[nodiscard]] std::vector<Lamp> All() const;
  [[nodiscard]] Size size() const { return size_; }  // Of the upright picture, in stored pixels.
  [[nodiscard]] int64_t discoveries() const { return discoveries_; }

 private:
  void Draw(const Frame& frame, Plane& picture);
  void Rediscover(Time time);
  [[nodiscard]] bool IsBackdrop(const Pursuit::Target& target) const;
  void Retire(const std::function<bool(const Pursuit::Target&, const Dossier&)>& test);

  LightOptions options_;
  Method method_;
  Scaler scaler_;
  Plane turned_;
  Pursuit pursuit_;
  std::map<int, Dossier> dossiers_;  // By target.
  std::vector<Lamp> gone_;
  Size size_;
  int64_t discoveries_ = 0;
};

}  // namespace eyelid
