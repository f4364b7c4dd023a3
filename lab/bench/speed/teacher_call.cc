// One call of the default teacher, here and in transformers.

#include <nlohmann/json.hpp>

#include "base/cores.h"
#include "lab/bench/process.h"
#include "lab/bench/speed/parts.h"
#include "lab/bench/speed/timing.h"
#include "video/media/frame_source.h"
#include "vision/detect/load_teacher.h"
#include "vision/detect/resizing.h"

namespace eyelid::lab {
namespace {

constexpr double kPicturesPerSecond = 0.25;
// Boxes that are less sure than this decide nothing.
constexpr float kMinScore = 0.5F;

// The worst, over the reference's boxes, of our nearest to it in score and in place.
float WorstDifference(const nlohmann::json& theirs, std::span<const vision::Detection> ours) {
  float worst = 0;
  for (const std::array<float, 5> box : theirs) {
    const auto& [score, x, y, width, height] = box;
    if (score < kMinScore) continue;
    float least = 1;
    for (const vision::Detection& own : ours) {
      const Box centred = {x - width / 2, y - height / 2, width, height};
      least = std::min(least, std::max(std::abs(own.score - score), 1 - Iou(own.box, centred)));
    }
    worst = std::max(worst, least);
  }
  return worst;
}

}  // namespace

bool MeasureTeacherCall(const Setting& setting) {
  const TempFolder folder;
  std::vector<std::string> command = setting.reference_teacher;
  command.push_back(std::to_string(CoreCount()));
  std::vector<Image> pictures;
  video::VideoReader reader(setting.footage / "room.mp4");
  for (video::FrameSource source(reader, kPicturesPerSecond, {.end = Time::max()});
       auto frame = source.Next();) {
    const Image& picture = pictures.emplace_back(
        vision::WithShortSide(video::ToImage(*frame, INT_MAX), vision::kDetrShortSidePx));
    WriteFile(command.emplace_back(folder / fmt::format("{}.ppm", pictures.size())),
              fmt::format("P6 {} {} 255\n", picture.width, picture.height) +
                  std::string(picture.pixels.begin(), picture.pixels.end()));
  }
  const auto reference = nlohmann::json::parse(UsageOf(command).output);
  const std::unique_ptr<vision::Teacher> teacher =
      vision::LoadTeacher({.name = std::string(vision::kDefaultTeacher)});
  std::vector<std::vector<vision::Detection>> answers;
  const auto ask = [&] {
    answers.push_back(teacher->Detect({.picture = &pictures[answers.size()]}));
  };
  const double ours_s = TimeSideBySide(static_cast<int>(pictures.size()), 1, {ask})[0];
  const double theirs_s = reference["seconds"];
  float worst = 0;
  for (size_t i = 0; i < pictures.size(); ++i)
    worst = std::max(worst, WorstDifference(reference["boxes"][i], answers[i]));
  fmt::print("One call at {}x{}: {:.0f} ms. transformers: {:.0f} ms.\n", pictures[0].width,
             pictures[0].height, 1e3 * ours_s, 1e3 * theirs_s);
  TargetTable targets("Stage", "Against");
  targets.BeginRows("teacher call", "transformers");
  targets.Check("times as fast", theirs_s / ours_s, 1.3, INFINITY);
  targets.Check("worst difference in a score or overlap", worst, 0, 0.01);
  return targets.all_met();
}

}  // namespace eyelid::lab
