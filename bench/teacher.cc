// How well our DETR agrees with a recording of the reference implementation, on every frame.

#include <fmt/format.h>

#include <algorithm>

#include "bench_main.h"
#include "eval/trial.h"

namespace eyelid {
namespace {

constexpr double kLeastAgreement = 0.98;
constexpr double kLeastOverlap = 0.9;

bool Compare(const std::string& folder, const std::string& clip) {
  ScanOptions options = RecordedClip(folder, clip, {"person"});
  const std::vector<Observation> recorded = RunTrial(options, GateMode::kOff).files[0].log;
  options.teacher = kDefaultTeacher;
  const FullResults ours = RunTrial(options, GateMode::kOff);

  const auto frames = static_cast<double>(recorded.size());
  double agreement = 0;
  double overlap_sum = 0;
  int boxes = 0;
  for (size_t i = 0; i < recorded.size(); ++i) {
    const Observation& frame = ours.files[0].log.at(i);
    if (frame.AnyFound() == recorded[i].AnyFound()) agreement += 1 / frames;
    for (const Finding& finding : frame.findings) {
      if (finding.verdict != Verdict::kFound) continue;
      float best = 0;  // A box that the recording lacks counts as no overlap.
      for (const Finding& other : recorded[i].findings) {
        if (other.kind == Kind::kPerson) best = std::max(best, Overlap(finding.box, other.box));
      }
      overlap_sum += best;
      ++boxes;
    }
  }
  fmt::print("| {} | {} | {:.1f}% | {} | {:.3f} | {:.2f} s |\n", clip, frames, 100 * agreement,
             boxes, overlap_sum / boxes, ours.teacher_s / frames);
  return agreement >= kLeastAgreement && overlap_sum / boxes >= kLeastOverlap;
}

bool Measure(Arguments arguments) {
  fmt::print(
      "| Clip | Frames | Agreement | Confident boxes | Mean overlap | One call "
      "|\n|---|---|---|---|---|---|\n");
  const bool canoe = Compare(arguments[0], "canoe");
  return Compare(arguments[0], "room") && canoe;
}

}  // namespace
}  // namespace eyelid

int main(int argc, char** argv) { return eyelid::BenchMain(argc, argv, eyelid::Measure); }
