#include "run/demo/demo.h"

#include "base/files.h"

namespace eyelid::run {

SceneOptions DemoScene() {
  constexpr Time kLength = 180s;
  Actor visitor = Crossing(vision::Kind::kPerson, {.start = 140s, .end = 157s}, 0.95F);
  visitor.path = {{.time = 140s, .x = 1.04F, .y = 0.95F},
                  {.time = 144s, .x = 0.755F, .y = 0.64F},
                  {.time = 153s, .x = 0.755F, .y = 0.64F},
                  {.time = 157s, .x = 1.04F, .y = 0.8F}};
  return {
      .width = 640,
      .height = 360,
      .frame_rate = 10,
      .length = kLength,
      .rain = TimeSpan{.start = 50s, .end = 100s},
      .lamp = TimeSpan{.start = 122s, .end = kLength},
      .actors = {Standing(vision::Kind::kVehicle, {.start = 0s, .end = kLength}, 0.38F, 0.72F),
                 Crossing(vision::Kind::kPerson, {.start = 24s, .end = 32s}, 0.8F),
                 Crossing(vision::Kind::kAnimal, {.start = 74s, .end = 79s}, 0.96F, true),
                 Crossing(vision::Kind::kVehicle, {.start = 108s, .end = 112s}, 0.91F), visitor}};
}

std::filesystem::path WriteDemoVideo(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::filesystem::path video = folder / "demo.mp4";
  AtomicFile pending(video);
  Scene(DemoScene()).WriteVideo(pending.path());
  if (!std::filesystem::exists(video) || ReadFile(video) != ReadFile(pending.path()))
    pending.Commit();
  return video;
}

}  // namespace eyelid::run
