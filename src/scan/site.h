#pragma once

#include <list>
#include <map>

#include "camera/camera.h"
#include "hub/hub.h"
#include "link/local_link.h"

namespace eyelid {

// The cameras of a scan and their hub, joined by a link in this process.
class Site {
 public:
  struct Station {
    Station(std::string guessed, std::string unique, uint64_t boot, const CameraOptions& options,
            LocalLink& link)
        : guess(std::move(guessed)),
          name(std::move(unique)),
          camera(name, boot, options, link.Connect(name)) {}

    std::string guess;
    std::string name;
    Camera camera;
    std::optional<Size> video_size;  // Once it has been given a video.
  };

  Site(Teacher& teacher, const Wanted& wanted, const CameraOptions& options);

  // The camera for a video that begins with this frame. Files with the same `guess` share one, and
  // so its gate, only if they show the same view at the same size.
  Station& ForVideo(const std::string& guess, const Frame& first);
  Station& ForPicture(const std::string& guess);

  // Delivers messages until none is left. Doing that after every frame makes answers and new gates
  // take effect at once in media time, however long they took. Throws if the teacher failed.
  void Settle(Station& station);

  Hub& hub() { return hub_; }

 private:
  Station& Open(const std::string& guess);

  CameraOptions options_;
  LocalLink link_;
  Hub hub_;
  std::list<Station> stations_;  // The most recently used first.
  std::map<std::string, int> views_by_guess_;
  uint64_t boots_ = 0;
};

}  // namespace eyelid
