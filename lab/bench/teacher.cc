// Measures how well our DETR agrees with a recording of the reference implementation, on every
// frame.

#include <fmt/format.h>

#include <algorithm>

#include "lab/bench/bench_main.h"
#include "lab/gate/trial.h"

namespace eyelid::lab {
namespace {

constexpr double kMinAgreement = 0.98;
constexpr double kMinOverlap = 0.9;

bool Compare(const std::string& folder, const std::string& clip) {
  run::ScanOptions options = RecordedClip(folder, clip, {"person"});
  const std::vector<pipeline::Observation> recorded =
      RunTrial(options, pipeline::GateMode::kOff).files[0].log;
  options.teacher = vision::kDefaultTeacher;
  const storage::FullResults ours = RunTrial(options, pipeline::GateMode::kOff);

  const auto frames = static_cast<double>(recorded.size());
  double agreement = 0;
  double overlap_sum = 0;
  int boxes = 0;
  for (size_t i = 0; i < recorded.size(); ++i) {
    const pipeline::Observation& frame = ours.files[0].log.at(i);
    if (frame.AnyFound() == recorded[i].AnyFound()) agreement += 1 / frames;
    for (const vision::Finding& finding : frame.findings) {
      if (finding.verdict != vision::Verdict::kFound) continue;
      float best = 0;  // A box that the recording lacks counts as no overlap.
      for (const vision::Finding& other : recorded[i].findings) {
        if (other.kind == vision::Kind::kPerson) best = std::max(best, Iou(finding.box, other.box));
      }
      overlap_sum += best;
      ++boxes;
    }
  }
  fmt::print("| {} | {} | {:.1f}% | {} | {:.3f} | {:.2f} s |\n", clip, frames, 100 * agreement,
             boxes, overlap_sum / boxes, ours.teacher_s / frames);
  return agreement >= kMinAgreement && overlap_sum / boxes >= kMinOverlap;
}

bool Measure(Arguments arguments) {
  fmt::print(
      "| Clip | Frames | Agreement | Confident boxes | Mean overlap | One call "
      "|\n|---|---|---|---|---|---|\n");
  const bool canoe = Compare(arguments[0], "canoe");
  return Compare(arguments[0], "room") && canoe;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
