#include "scan/picture_scan.h"

#include <algorithm>

#include "events/still_events.h"
#include "scan/event_media.h"

namespace eyelid {
namespace {

// Trail cameras take up to ten pictures for each trigger, a second or two apart.
constexpr Time kBurstGap = 3s;
constexpr int64_t kLongestBurst = 10;
// Where pictures have no clock, for rules that count in seconds.
constexpr Time kAssumedInterval = 60s;

}  // namespace

bool PictureScan::Shot::Beside(const Shot& other) const {
  const int64_t apart = std::abs(number - other.number);
  if (apart <= 1) return true;
  const std::optional<WallClock>& ours = result->start;
  const std::optional<WallClock>& theirs = other.result->start;
  return apart < kLongestBurst && ours && theirs &&
         std::chrono::abs(ours->reading - theirs->reading) <= kBurstGap;
}

void PictureScan::Show(const Shot& shot, const Frame& frame, Still still) {
  FileResult& file = *shot.picture;
  still.source = file.name;
  still.number = shot.number;
  Frame timed = frame;
  timed.time = file.start ? file.start->reading.time_since_epoch() : shot.number * kAssumedInterval;
  {
    const Stopwatch stopwatch(scan_.results.gate_s);
    scan_.site.Open(*station_).LookAtStill(still, timed);
  }
  scan_.site.Settle(*station_);
  file.log = scan_.site.hub().TakeLog(station_->address);
  const bool was_passed_over = file.passed_over;
  file.passed_over = file.log.empty() || file.log[0].reason == Reason::kUnskipped;
  if (file.log.empty()) return;

  Observation& observation = file.log[0];
  observation.time = {};
  file.recovered = was_passed_over || observation.reason == Reason::kAudit;
  missed_ = missed_ || observation.IsMiss();
  if (const std::optional<Event> event = FindStillEvent(observation)) {
    const std::string stem =
        "snapshots/" + PlainName(std::filesystem::path(file.name).replace_extension());
    file.events.push_back({*event});
    if (scan_.options.snapshots)
      file.events[0].files.snapshot = scan_.SaveSnapshot(stem, frame, event->best_boxes);
  }
}

void PictureScan::ShowAgain(const Shot& shot, const Still& still) {
  FileResult& file = *shot.picture;
  if (!file.log.empty()) {  // Nothing is being skipped in earnest.
    file.passed_over = false;
    return;
  }
  try {
    const std::optional<Frame> frame = [&] {
      const Stopwatch stopwatch(scan_.results.decode_s);
      return VideoReader(shot.input->path).Next();
    }();
    if (!frame) throw std::runtime_error("it does not decode a second time");
    Show(shot, *frame, still);
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    file.failure = error.what();
    file.passed_over = false;
  }
}

void PictureScan::Spread(size_t find) {
  last_find_ = std::max(last_find_.value_or(0), find);
  if (!scan_.options.Learns()) return;  // The baselines have rules of their own.
  for (std::vector<size_t> finds = {find}; !finds.empty();) {
    const size_t centre = finds.back();
    finds.pop_back();
    const size_t end = std::min<size_t>(shots_.size(), centre + kLongestBurst);
    for (size_t i = centre - std::min<size_t>(centre, kLongestBurst); i < end; ++i) {
      if (!shots_[i].result->passed_over || !shots_[i].Beside(shots_[centre])) continue;
      ShowAgain(shots_[i], {.beside_subject = true});
      if (shots_[i].result->HasEvent()) finds.push_back(i);
    }
  }
}

void PictureScan::Look(const Input& input, int64_t number, const Frame& frame, FileResult& file) {
  station_ = &scan_.StationFor(input, frame, file);
  const Shot shot{.input = &input, .number = number, .result = &file, .picture = &file};
  Show(shot, frame, {.beside_subject = last_find_ && shot.Beside(shots_[*last_find_])});
  ++station_->result.analysed;
  ++scan_.results.frames_analysed;
  file.scanned.emplace_back();
  shots_.push_back(shot);
  if (file.HasEvent() && !file.passed_over) Spread(shots_.size() - 1);
}

void PictureScan::NoteClip(int64_t number, const FileResult& file) {
  if (!file.HasEvent()) return;
  shots_.push_back({.number = number, .result = &file});
  Spread(shots_.size() - 1);
}

void PictureScan::SecondPass(const AfterPicture& after_picture) {
  if (!missed_) return;
  scan_.site.Mend(*station_);
  for (size_t i = 0; i < shots_.size(); ++i) {
    const Shot& shot = shots_[i];
    if (!shot.result->Skipped()) continue;
    ++scan_.results.second_pass_files;
    ShowAgain(shot, {.second_pass = true});
    if (shot.result->HasEvent()) Spread(i);
    if (!after_picture(*shot.input)) return;
  }
}

}  // namespace eyelid
