#include "run/scan/picture_scan.h"

#include <algorithm>

#include "run/scan/event_media.h"
#include "video/media/video_reader.h"

namespace eyelid::run {
namespace {

// Trail cameras take up to ten pictures for each trigger, a second or two apart.
constexpr Time kBurstGap = 3s;
constexpr size_t kLongestBurst = 10;
// Where pictures have no clock, for rules that count in seconds.
constexpr Time kAssumedInterval = 60s;

}  // namespace

bool PictureScan::Beside(size_t one, size_t other) const {
  const size_t apart = std::max(one, other) - std::min(one, other);
  if (apart <= 1) return true;
  const std::optional<Time>& ours = shots_[one].taken;
  const std::optional<Time>& theirs = shots_[other].taken;
  return apart < kLongestBurst && ours && theirs && std::chrono::abs(*ours - *theirs) <= kBurstGap;
}

void PictureScan::Note(size_t file, const storage::FileRecord& entry) {
  const storage::FileResult& result = entry.file;
  shots_[file] = {.passed_over = result.passed_over,
                  .owed_a_look = result.Skipped() && !entry.key.settled,
                  .found = result.HasEvent()};
  if (result.start) shots_[file].taken = result.start->reading.time_since_epoch();
  missed_ = missed_ || (!entry.key.settled && !result.log.empty() && result.log[0].IsMiss());
}

void PictureScan::Show(size_t file, const video::Frame& frame, pipeline::Picture still,
                       std::optional<std::vector<vision::Detection>> answer,
                       storage::FileRecord& entry) {
  CameraViews& site = table_.views;
  CameraViews::ViewState& view_state =
      table_.ViewFor(file, vision::Medium::kPictures, frame, entry);
  if (std::exchange(to_mend_, false)) site.RetrainOnMisses(view_state);
  storage::FileResult& result = entry.file;
  still.source = result.name;
  still.number = static_cast<int64_t>(file);
  video::Frame timed = frame;
  timed.time =
      result.start ? result.start->reading.time_since_epoch() : still.number * kAssumedInterval;
  site.hub().ClearPrefetched(view_state.address);
  if (answer) site.hub().AddPrefetched(view_state.address, timed.time, std::move(*answer));
  {
    const Stopwatch stopwatch(table_.costs.gate_s);
    view_state.camera.value().ProcessPicture(still, timed);
  }
  site.Drain(view_state, result.counts);
  if (result.scanned.empty()) {
    result.scanned.emplace_back();
    ++result.counts.analysed;
    ++view_state.result.analysed;
    ++table_.costs.frames_analysed;
  }
  result.log = site.hub().TakeLog(view_state.address);
  const bool was_passed_over = result.passed_over;
  result.passed_over =
      result.log.empty() || result.log[0].reason == pipeline::SendReason::kUnskipped;
  if (result.log.empty()) return;

  pipeline::Observation& observation = result.log[0];
  observation.time = {};
  result.recovered = was_passed_over || observation.reason == pipeline::SendReason::kAudit;
  if (const std::optional<pipeline::Event> event = pipeline::FindPictureEvent(observation)) {
    Image thumbnail = vision::BlankThumbnail();
    video::Scaler().Scale(frame, thumbnail);
    recent_finds_[entry.key.view].MarkChanged(observation, std::move(thumbnail));
    const std::string stem =
        "snapshots/" + PlainName(std::filesystem::path(result.name).replace_extension());
    result.events.push_back({*event});
    if (table_.scan.options.snapshots)
      result.events[0].files.snapshot = table_.SaveSnapshot(stem, frame, event->best_boxes);
  }
}

void PictureScan::ShowAgain(size_t file, const pipeline::Picture& still) {
  storage::FileRecord entry = table_.Load(file).value();
  try {
    if (entry.file.log.empty()) {
      const std::optional<video::Frame> frame = [&] {
        const Stopwatch stopwatch(table_.costs.decode_s);
        return video::VideoReader(table_.PathOf(file)).Next();
      }();
      if (!frame) throw std::runtime_error("it does not decode a second time");
      Show(file, *frame, still, {}, entry);
    } else {
      entry.file.passed_over = false;  // Nothing is being skipped in earnest.
    }
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    entry.file.failure = error.what();
    entry.file.passed_over = entry.key.complete = false;
  }
  entry.key.settled = entry.key.settled || still.second_pass;
  Note(file, entry);
  table_.Store(std::move(entry));
}

void PictureScan::Spread(size_t find) {
  last_find_ = std::max(last_find_.value_or(0), find);
  if (!table_.scan.options.Learns()) return;  // The baselines have rules of their own.
  for (std::vector<size_t> finds = {find}; !finds.empty();) {
    const size_t centre = finds.back();
    finds.pop_back();
    const size_t end = std::min(shots_.size(), centre + kLongestBurst);
    for (size_t i = centre - std::min(centre, kLongestBurst); i < end; ++i) {
      if (!shots_[i].passed_over || !Beside(i, centre)) continue;
      ShowAgain(i, {.beside_subject = true});
      if (shots_[i].found) finds.push_back(i);
    }
  }
}

void PictureScan::Process(size_t file, const video::Frame& frame,
                          std::optional<std::vector<vision::Detection>> answer,
                          storage::FileRecord& entry) {
  Note(file, entry);
  Show(file, frame, {.beside_subject = last_find_ && Beside(file, *last_find_)}, std::move(answer),
       entry);
  Note(file, entry);
  if (shots_[file].found && !shots_[file].passed_over) Spread(file);
}

void PictureScan::Skip(size_t file, const storage::FileRecord& entry) {
  Note(file, entry);
  if (shots_[file].found && !shots_[file].passed_over) last_find_ = file;
}

void PictureScan::OnClipWithEvent(size_t file, const std::optional<WallClock>& start) {
  if (start) shots_[file].taken = start->reading.time_since_epoch();
  Spread(file);
}

void PictureScan::SecondPass() {
  if (!missed_) return;
  to_mend_ = true;
  const auto finds = [&] { return std::ranges::count(shots_, true, &Shot::found); };
  const int64_t finds_before = finds();
  for (size_t file = 0; file < shots_.size() && !table_.scan.Stopped(); ++file) {
    if (!shots_[file].owed_a_look) continue;
    ++table_.costs.second_pass_files;
    ShowAgain(file, {.second_pass = true});
    if (shots_[file].found) Spread(file);
    table_.scan.meter.value().Update({.input = &table_.inputs[file], .second_pass = true});
    table_.CheckpointIfDue();
  }
  table_.costs.second_pass_events += finds() - finds_before;
}

}  // namespace eyelid::run
