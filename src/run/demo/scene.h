#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/image.h"
#include "base/time.h"
#include "vision/types/detection.h"

namespace eyelid::run {

// A person, animal or vehicle in a generated scene. By default it has the colour by which the
// demo's teacher recognises its kind.
struct Actor {
  // The position of the actor's feet at some time, as fractions of the picture.
  struct Waypoint {
    Time time{};
    float x = 0;
    float y = 0;
  };

  vision::Kind kind = vision::Kind::kPerson;
  float height = 0.25F;
  // The actor exists from the first waypoint to the last, and moves in straight lines between them.
  std::vector<Waypoint> path;
  std::optional<std::array<uint8_t, 3>> coat;
  bool bird = false;  // True to draw a bird in place of the four-legged animal.
  // True if the actor is drawn like any other, but left out of the ground truth.
  bool shadow = false;

  [[nodiscard]] TimeSpan When() const {
    return {.start = path.front().time, .end = path.back().time};
  }
};

// Returns an actor that crosses from just outside the left edge to just outside the right, or the
// other way.
Actor Crossing(vision::Kind kind, TimeSpan when, float y, bool leftward = false);
Actor Standing(vision::Kind kind, TimeSpan when, float x, float y);

struct SceneOptions {
  int width = 320;
  int height = 180;
  double frame_rate = 5;
  Time length = 60s;

  bool flooded = false;  // The foreground is rippling water.
  std::optional<TimeSpan> rain;
  std::optional<TimeSpan> lamp;
  std::optional<TimeSpan> dusk;  // The light fades during this span, and then stays dim.
  // From this time on, the picture is grey, lit from the camera, and noisy.
  std::optional<Time> infrared;
  std::optional<Time> knock;  // From this time on, the camera points elsewhere.
  std::vector<Actor> actors;
  uint64_t seed = 0;
  // Takes with the same seed have the same view, but different gusts and noise.
  uint64_t take = 0;
};

// A yard in front of a house, with the things that fool a motion detector.
class Scene {
 public:
  explicit Scene(SceneOptions options);

  [[nodiscard]] int64_t frame_count() const;
  [[nodiscard]] Time TimeOf(int64_t frame) const;
  // Rendering is deterministic: the same frame always gives the same picture.
  [[nodiscard]] Image Render(int64_t frame) const;
  // An actor that is in a frame, with its box, which may reach outside the picture.
  struct Presence {
    size_t actor = 0;
    vision::Kind kind = vision::Kind::kPerson;
    Box box;
  };
  [[nodiscard]] std::vector<Presence> Present(int64_t frame) const;
  [[nodiscard]] bool IsDark(int64_t frame) const;
  void WriteVideo(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] double Daylight(Time time) const;

  SceneOptions options_;
  Image background_;
  Image lamplight_;
  Image vignette_;
  // The noise is taller than the picture, so that each frame can take a different part.
  Image noise_;
};

}  // namespace eyelid::run
