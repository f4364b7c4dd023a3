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

// Someone or something in a generated scene, by default in the colour by which the demo's teacher
// knows it.
struct Actor {
  // Where its feet are at some time, as fractions of the picture.
  struct Waypoint {
    Time time{};
    float x = 0;
    float y = 0;
  };

  vision::Kind kind = vision::Kind::kPerson;
  float height = 0.25F;
  std::vector<Waypoint> path;  // It exists from the first to the last, and goes straight between.
  std::optional<std::array<uint8_t, 3>> coat;
  bool bird = false;    // Another build of animal.
  bool shadow = false;  // It is drawn like any other, but nobody is there.

  [[nodiscard]] TimeSpan When() const {
    return {.start = path.front().time, .end = path.back().time};
  }
};

// From just outside the left edge to just outside the right, or the other way.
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
  std::optional<TimeSpan> dusk;  // The light fails during this, and stays dim.
  std::optional<Time>
      infrared;               // From then on the picture is grey, lit from the camera, and noisy.
  std::optional<Time> knock;  // From then on the camera points elsewhere.
  std::vector<Actor> actors;
  uint64_t seed = 0;
  uint64_t take = 0;  // Another take of one seed has the same view, with other gusts and noise.
};

// A yard in front of a house, with the things that fool a motion detector.
class Scene {
 public:
  explicit Scene(SceneOptions options);

  [[nodiscard]] int64_t frame_count() const;
  [[nodiscard]] Time TimeOf(int64_t frame) const;
  // The same frame is always the same picture.
  [[nodiscard]] Image Render(int64_t frame) const;
  // Who is in the frame, and where: the box may reach outside the picture.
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
  Image backdrop_;
  Image lamplight_;
  Image vignette_;
  Image noise_;  // Taller than the picture: each frame takes a different part.
};

}  // namespace eyelid::run
