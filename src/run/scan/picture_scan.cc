#include "run/scan/picture_scan.h"

#include <algorithm>

#include "run/scan/event_media.h"
#include "video/media/video_reader.h"

namespace eyelid::run {
namespace {

// Trail cameras take up to ten pictures for each trigger, a second or two apart.
constexpr Time kBurstGap = 3s;
constexpr size_t kMaxBurstLength = 10;
// Pictures with no capture time are assumed to be this far apart, for rules that count in seconds.
constexpr Time kAssumedInterval = 60s;

}  // namespace

bool PictureScan::AreNeighbours(size_t one, size_t other) const {
  const size_t apart = std::max(one, other) - std::min(one, other);
  if (apart <= 1) return true;
  const std::optional<Time>& ours = states_[one].taken;
  const std::optional<Time>& theirs = states_[other].taken;
  return apart < kMaxBurstLength && ours && theirs &&
         std::chrono::abs(*ours - *theirs) <= kBurstGap;
}

void PictureScan::UpdateState(size_t file, const storage::FileRecord& entry) {
  const storage::FileResult& result = entry.file;
  states_[file] = {.rejected_by_gate = result.rejected_by_gate,
                   .awaits_second_pass = result.Skipped() && !entry.key.settled,
                   .found = result.HasEvent()};
  if (result.start) states_[file].taken = result.start->reading.time_since_epoch();
  missed_ = missed_ || (!entry.key.settled && !result.log.empty() && result.log[0].IsMiss());
}

void PictureScan::RunThroughGate(size_t file, const video::Frame& frame, pipeline::Picture picture,
                                 std::optional<std::vector<vision::Detection>> response,
                                 storage::FileRecord& entry) {
  CameraViews& views = job_.views;
  CameraViews::ViewState& view_state = job_.ViewFor(file, vision::Medium::kPictures, frame, entry);
  if (std::exchange(retrain_pending_, false)) views.RetrainOnMisses(view_state);
  storage::FileResult& result = entry.file;
  picture.source = result.name;
  picture.number = static_cast<int64_t>(file);
  video::Frame timed = frame;
  timed.time =
      result.start ? result.start->reading.time_since_epoch() : picture.number * kAssumedInterval;
  pipeline::LocalHub& hub = view_state.hub.value();
  hub.ClearPrefetched();
  if (response) hub.AddPrefetched(timed.time, std::move(*response));
  {
    const Stopwatch stopwatch(job_.costs.gate_s);
    view_state.camera.value().ProcessPicture(picture, timed);
  }
  views.Drain(view_state, result.counts);
  if (result.scanned.empty()) {
    result.scanned.emplace_back();
    ++result.counts.analysed;
    ++view_state.result.analysed;
    ++job_.costs.frames_analysed;
  }
  result.log = hub.TakeLog();
  const bool was_passed_over = result.rejected_by_gate;
  result.rejected_by_gate =
      result.log.empty() || result.log[0].reason == pipeline::SendReason::kUnskipped;
  if (result.log.empty()) return;

  pipeline::Observation& observation = result.log[0];
  observation.time = {};
  result.recovered = was_passed_over || observation.reason == pipeline::SendReason::kAudit;
  if (observation.sightings.empty()) return;
  Image thumbnail = vision::BlankThumbnail();
  video::Scaler().Scale(frame, thumbnail);
  recent_finds_[entry.key.view].MarkChanged(observation, std::move(thumbnail));

  pipeline::Event& event = result.events.emplace_back(
      pipeline::FindPictureEvent(observation, job_.analyser.detector().names()).value());
  event.id = job_.scan.NewEventId();
  const std::string stem =
      "snapshots/" + PlainName(std::filesystem::path(result.name).replace_extension());
  if (job_.scan.options.snapshots)
    event.files.snapshot = job_.SaveSnapshot(stem, frame, event.best_boxes);
}

void PictureScan::Reprocess(size_t file, const pipeline::Picture& picture) {
  storage::FileRecord entry = job_.Load(file).value();
  try {
    if (entry.file.log.empty()) {
      const std::optional<video::Frame> frame = [&] {
        const Stopwatch stopwatch(job_.costs.decode_s);
        return video::VideoReader(job_.PathOf(file)).Next();
      }();
      if (!frame) throw std::runtime_error("it does not decode a second time");
      RunThroughGate(file, *frame, picture, {}, entry);
    } else {
      entry.file.rejected_by_gate = false;  // Skipping is off, so the teacher has seen it already.
    }
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    entry.file.failure = error.what();
    entry.file.rejected_by_gate = entry.key.complete = false;
  }
  entry.key.settled = entry.key.settled || picture.second_pass;
  UpdateState(file, entry);
  job_.Store(std::move(entry));
}

void PictureScan::SendNeighbours(size_t find) {
  last_find_ = std::max(last_find_.value_or(0), find);
  if (!job_.scan.options.Learns()) return;  // The baselines have rules of their own.
  for (std::vector<size_t> finds = {find}; !finds.empty();) {
    const size_t centre = finds.back();
    finds.pop_back();
    const size_t end = std::min(states_.size(), centre + kMaxBurstLength);
    for (size_t i = centre - std::min(centre, kMaxBurstLength); i < end; ++i) {
      if (!states_[i].rejected_by_gate || !AreNeighbours(i, centre)) continue;
      Reprocess(i, {.beside_subject = true});
      if (states_[i].found) finds.push_back(i);
    }
  }
}

void PictureScan::Process(size_t file, const video::Frame& frame,
                          std::optional<std::vector<vision::Detection>> response,
                          storage::FileRecord& entry) {
  UpdateState(file, entry);
  RunThroughGate(file, frame, {.beside_subject = last_find_ && AreNeighbours(file, *last_find_)},
                 std::move(response), entry);
  UpdateState(file, entry);
  if (states_[file].found && !states_[file].rejected_by_gate) SendNeighbours(file);
}

void PictureScan::Skip(size_t file, const storage::FileRecord& entry) {
  UpdateState(file, entry);
  if (states_[file].found && !states_[file].rejected_by_gate) last_find_ = file;
}

void PictureScan::OnClipWithEvent(size_t file, const std::optional<WallClock>& start) {
  if (start) states_[file].taken = start->reading.time_since_epoch();
  SendNeighbours(file);
}

void PictureScan::SecondPass() {
  if (!missed_) return;
  retrain_pending_ = true;
  const auto finds = [&] { return std::ranges::count(states_, true, &PictureState::found); };
  const int64_t finds_before = finds();
  for (size_t file = 0; file < states_.size() && !job_.scan.Stopped(); ++file) {
    if (!states_[file].awaits_second_pass) continue;
    ++job_.costs.second_pass_files;
    Reprocess(file, {.second_pass = true});
    if (states_[file].found) SendNeighbours(file);
    job_.scan.meter.value().Update({.input = &job_.inputs[file], .second_pass = true});
    job_.CheckpointIfDue();
  }
  job_.costs.second_pass_events += finds() - finds_before;
}

}  // namespace eyelid::run
