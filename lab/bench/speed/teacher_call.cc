// Times one call of the default teacher, in Eyelid and in transformers.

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
// Boxes that score under this affect no result, so they are not compared.
constexpr float kMinScore = 0.5F;

// Matches each of the reference's boxes to our nearest in score and overlap, and returns the
// largest difference.
float WorstDifference(const nlohmann::json& theirs, std::span<const vision::Detection> ours) {
  float worst = 0;
  for (const std::array<float, 5> box : theirs) {
    const auto& [score, x, y, width, height] = box;
    if (score < kMinScore) continue;
    float nearest = 1;
    for (const vision::Detection& own : ours) {
      const Box centred = {x - width / 2, y - height / 2, width, height};
      nearest = std::min(nearest, std::max(std::abs(own.score - score), 1 - Iou(own.box, centred)));
    }
    worst = std::max(worst, nearest);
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
  std::vector<std::vector<vision::Detection>> responses;
  const auto call_teacher = [&] {
    responses.push_back(teacher->Detect({.picture = &pictures[responses.size()]}));
  };
  const double ours_s = TimeSideBySide(static_cast<int>(pictures.size()), 1, {call_teacher})[0];
  const double theirs_s = reference["seconds"];
  float worst = 0;
  for (size_t i = 0; i < pictures.size(); ++i)
    worst = std::max(worst, WorstDifference(reference["boxes"][i], responses[i]));
  fmt::print("One call at {}x{}: {:.0f} ms. transformers: {:.0f} ms.\n", pictures[0].width,
             pictures[0].height, 1e3 * ours_s, 1e3 * theirs_s);
  TargetTable targets("Stage", "Against");
  targets.BeginRows("teacher call", "transformers");
  targets.Check("times as fast", theirs_s / ours_s, 1.3, INFINITY);
  targets.Check("worst difference in a score or overlap", worst, 0, 0.01);
  return targets.all_met();
}

}  // namespace eyelid::lab
