#include "scan/video_scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/lists.h"
#include "scan/seams.h"

namespace eyelid {
namespace {

// A scan is best taken up where the view has been quiet and stays so, since its first frame becomes
// the background.
constexpr Time kQuietAfterBookmark = 5s;
// A view that is never quiet must still be resumable, and fit in memory.
constexpr Time kLongestUnmarked = 300s;
constexpr Time kLongestPassage = 3600s;
// Past the rounding of a stamp, and so past its tick.
constexpr Time kJustAfter{3};
constexpr std::string_view kAbandoned = "its second pass failed: ";

struct Shown {
  Frame frame;
  std::optional<Time> next_time;
  std::optional<std::vector<Detection>> answer;
};

LedgerEntry UpToBookmark(LedgerEntry entry) {
  const Bookmark bookmark = entry.bookmark.value();
  FileResult& file = entry.file;
  std::erase_if(file.log,
                [&](const Observation& observation) { return observation.time > bookmark.time; });
  std::erase_if(file.scanned, [&](const Span& stretch) { return stretch.start > bookmark.time; });
  file.scanned.at(file.scanned.size() - 1).end = bookmark.time;
  file.effort = bookmark.effort;
  file.failure.clear();
  file.warnings.clear();
  return entry;
}

}  // namespace

bool VideoScan::WasAbandoned(const FileResult& file) {
  return std::ranges::any_of(
      file.warnings, [](const std::string& warning) { return warning.starts_with(kAbandoned); });
}

// As when the segment before it came late, or had failed.
bool VideoScan::NowFollows(size_t file, const LedgerEntry& next) {
  if (table_.inputs[videos_.back()].series != table_.inputs[file].series ||
      entry().card.view != next.card.view)
    return false;
  const std::optional<Time> start = StartAfter(entry(), next, next.file.scanned.at(0).start);
  return start && (!next.seam.continues || !passage_.value().recap().QuietAt(*start));
}

bool VideoScan::Skip(size_t file, const LedgerEntry& entry) {
  // The segment before it has changed, and their events are read together.
  if (passage_ && (entry.seam.joined || NowFollows(file, entry))) return false;
  Finish();
  videos_.push_back(file);
  return true;
}

// Opens the passage that ends with the last of so many videos, as the ledger has it.
bool VideoScan::Recall(size_t videos_before, const Seam& next) {
  std::deque<Passage::Segment> chain;
  for (Seam after = next; after.joined; after = chain.front().entry.seam) {
    if (chain.size() == videos_before) return false;
    const size_t file = videos_[videos_before - chain.size() - 1];
    std::optional<LedgerEntry> entry = table_.Load(file);
    if (!entry || !entry->card.complete || !WasNextTo(entry->seam, after)) return false;
    chain.push_front({file, std::move(*entry)});
  }
  passage_.emplace(table_, chain.empty() ? next.resting : chain[0].entry.seam.resting);
  for (Passage::Segment& segment : chain) passage_->Append(segment.file, std::move(segment.entry));
  return true;
}

bool VideoScan::Resume(size_t file, const LedgerEntry& earlier) {
  if (second_pass_ || !earlier.bookmark || earlier.card.complete ||
      (passage_ && earlier.seam.joined))
    return false;
  Finish();
  if (!Recall(videos_.size(), earlier.seam)) return false;
  passage_.value().Append(file, UpToBookmark(earlier));
  marked_ = earlier.seam.start + earlier.bookmark->time;
  return true;
}

// Where the file begins on the time line of the recording that it goes on, if it does.
std::optional<Time> VideoScan::FollowOn(size_t file, const LedgerEntry& next,
                                        const Site::Station& station, const Frame& first) {
  if (videos_.empty() || table_.inputs[videos_.back()].series != table_.inputs[file].series)
    return std::nullopt;
  if (passage_) {
    Image view = BlankThumbnail();
    Scaler().Scale(first, view);
    const bool same_view = station_ == &station && table_.site.Recognises(station, view);
    return same_view ? StartAfter(entry(), next, first.time) : std::nullopt;
  }
  std::optional<LedgerEntry> before = table_.Load(videos_.back());
  if (!before || !before->card.complete || before->card.view != next.card.view) return std::nullopt;
  const std::optional<Time> start = StartAfter(*before, next, first.time);
  if (!start || !Recall(videos_.size() - 1, before->seam)) return std::nullopt;
  passage_.value().Append(videos_.back(), std::move(*before));
  return start;
}

void VideoScan::Begin(size_t file, const LedgerEntry& earlier, const MediaInfo& info,
                      const Frame& first) {
  LedgerEntry next{
      .card = earlier.card,
      .file = {.name = earlier.card.name, .frame_rate = info.frame_rate, .start = info.start},
      .seam = {.first_stamp = info.first_stamp}};
  next.card.complete = next.card.settled = false;
  // The earlier answers are used again, so the results are no newer than they are.
  if (!earlier.file.log.empty()) next.file.release = earlier.file.release;
  Site::Station& station = table_.StationFor(file, Medium::kVideo, first, next, second_pass_);
  std::optional<Time> start =
      earlier.seam.continues ? std::optional(earlier.seam.start) : std::nullopt;
  if (!second_pass_) start = FollowOn(file, next, station, first);
  if (!start || (second_pass_ && passage_ && !WasNextTo(entry().seam, earlier.seam))) Finish();
  station_ = &station;
  next.seam.continues = start.has_value();
  next.seam.start = start.value_or(Time{});
  marked_ = passage_ ? marked_ : next.seam.start;

  std::vector<Sighting> resting = second_pass_ ? earlier.seam.resting : std::vector<Sighting>();
  if (passage_) {
    resting = passage_->recap().resting();
    const bool may_end = !second_pass_ || !earlier.seam.joined;
    const bool long_enough =
        next.seam.start - passage_->segments()[0].entry.seam.start > kLongestPassage;
    if (may_end && (passage_->recap().QuietAt(next.seam.start) || long_enough)) {
      ClosePassage(true);
      if (rolling_) camera().DropBestFrame();
      marked_ = next.seam.start;
    }
  }
  if (!passage_) passage_.emplace(table_, std::move(resting));
  passage_->Append(file, std::move(next));
  if (second_pass_) {
    passage_->Adopt(earlier);
    if (!rolling_) table_.site.Mend(station);
  } else {
    table_.Discard(earlier.file);
  }
}

// What an earlier run asked need not be asked again.
void VideoScan::ReuseAnswers(const LedgerEntry& earlier) {
  Hub& hub = table_.site.hub();
  first_pass_ = earlier.file.log;
  for (Observation& observation : first_pass_) Shift(observation, entry().seam.start);
  hub.Unprime(station_->address);
  answered_until_ = earlier.file.log.empty() ? Time::min() : earlier.file.log.back().time;
  if (second_pass_) {
    hub.Remind(station_->address, first_pass_);
    return;
  }
  for (const Observation& observation : std::exchange(first_pass_, {}))
    hub.Prime(station_->address, observation.time,
              {observation.findings.begin(), observation.findings.end()});
}

// A second pass is for what the first one missed, and skimming may be why.
bool VideoScan::Skims() const {
  const ScanOptions& options = table_.scan.options;
  return options.skim && options.Learns() && !second_pass_ && !skimming_missed_;
}

VideoScan::Yield VideoScan::Scan(size_t file, const LedgerEntry& earlier, VideoReader& reader) {
  // The second pass over the segment before it has failed.
  if (second_pass_ && earlier.seam.joined && !passage_) return {};
  const MediaInfo info = reader.info();
  std::optional<Span> part = table_.scan.part.Within(info);
  const bool resumed = part && Resume(file, earlier);
  if (resumed) part->start = earlier.bookmark.value().time + kJustAfter;
  std::optional<FrameSource> source;
  std::optional<Frame> first;
  if (part) source.emplace(reader, table_.scan.options.camera.fps, *part, Skims());
  if (!resumed) {
    if (source) first = source->Next();
    if (!first) {
      source.reset();
      if (part && reader.frames_decoded() == 0)
        throw std::runtime_error("none of its frames decodes");
      LedgerEntry outside{.card = earlier.card};  // None of it is between --from and --to.
      outside.card.complete = true;
      table_.Store(std::move(outside));
      return {};
    }
    Begin(file, earlier, info, *first);
    ReuseAnswers(earlier);
  }
  first_new_ = first_new_.value_or(file);
  videos_.push_back(file);
  candidate_.reset();
  last_interval_ = {};
  bool whole = false;
  try {
    if (resumed) first = source.value().Next();
    if (resumed && first) {
      station_ = &table_.StationFor(file, Medium::kVideo, *first, entry(), true);
      ReuseAnswers(earlier);
    }
    whole = Play(file, source.value(), first,
                 {part.value().start, std::min(info.duration, part.value().end)});
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    entry().file.failure = error.what();
  }
  entry().seam.length = source.value().reached() + FromSeconds(1 / info.frame_rate);
  table_.costs.decode_s += source.value().decode_s();
  if (!second_pass_) table_.costs.frames_decoded += source.value().frames_decoded();
  source.reset();
  passage_.value().UpdateEvents();
  const Yield yield{entry().file.Footage(),
                    std::ranges::count(entry().file.events, false, &Event::possible),
                    passage_.value().EndsWithEvent()};
  for (const std::string& warning : reader.Warnings()) {
    if (entry().file.failure.empty()) AddOnce(warning, entry().file.warnings);
  }
  EndFile(earlier, whole);
  return yield;
}

// Returns whether it came to the end.
bool VideoScan::Play(size_t file, FrameSource& source, std::optional<Frame> first, Span part) {
  ScanContext& scan = table_.scan;
  const Input& input = table_.inputs[file];
  const bool shows_all = scan.options.ShowsAll(Medium::kVideo);
  bool ended = !first;
  Lookahead<Shown> frames(scan.crew, [&]() -> Lookahead<Shown>::Task {
    try {
      std::optional<Frame> frame =
          first || ended ? std::exchange(first, std::nullopt) : source.Next();
      if (!frame) return nullptr;
      const bool ask = shows_all && frame->time > answered_until_;
      return [&, ask, own = std::move(*frame), next_time = source.NextTime()] {
        return Shown{own, next_time, ask ? scan.AskAhead(input, own) : std::nullopt};
      };
    } catch (const std::exception&) {
      ended = true;
      return [failure = std::current_exception()]() -> Shown { std::rethrow_exception(failure); };
    }
  });
  while (std::optional<Shown> shown = frames.Next()) {
    const Time time = shown->frame.time;
    if (shown->answer)
      table_.site.hub().Prime(station_->address, entry().seam.start + time,
                              std::move(*shown->answer));
    Look(shown->frame, shown->next_time);
    const FileResult& result = entry().file;
    scan.meter.value().Show(
        {.input = &input,
         .share = part.end > part.start
                      ? std::min(1.0, Seconds(time - part.start) / Seconds(part.Length()))
                      : 0,
         .position = time,
         .duration = part.end,
         .footage = time - part.start,
         .events = std::ranges::count(result.events, false, &Event::possible),
         .second_pass = second_pass_});
    if (!second_pass_) {
      Mark(time);
      cutting_.Run([&] { passage_.value().UpdateMedia(); });
    }
    table_.CheckpointIfDue([&] {
      if (!second_pass_) Store();
    });
    if (!scan.Stopped()) continue;
    scan.Stop(second_pass_
                  ? "The scan was stopped during a second pass; any later camera was not looked at."
                  : fmt::format("The scan was stopped at {} in {}; what follows was not looked at.",
                                FormatOffset(time), input.name));
    return false;
  }
  return true;
}

// A file's stated rate is often wrong, so a wait is judged against those on either side of it.
bool VideoScan::FollowsGap(Time time, std::optional<Time> next_time) {
  const std::vector<Span>& scanned = entry().file.scanned;
  if (scanned.empty()) return false;
  const Time interval = time - scanned.back().end;
  const Time usual = std::max({last_interval_, next_time.value_or(time) - time,
                               FromSeconds(1 / table_.scan.options.camera.fps)});
  const bool gap = interval > ShortestGap(usual);
  last_interval_ = gap ? Time{} : interval;
  return gap;
}

void VideoScan::Look(Frame frame, std::optional<Time> next_time) {
  FileResult& file = entry().file;
  const Time time = frame.time;
  if (FollowsGap(time, next_time)) {
    StopRolling();
    passage_.value().EndClip();
    file.scanned.push_back({time, time});
  }
  if (!rolling_) {
    Roll();
  } else if (file.scanned.empty()) {
    camera().ContinueClip(file.name, last_frame_,
                          second_pass_ ? std::optional(std::span(first_pass_)) : std::nullopt);
  }
  if (file.scanned.empty()) file.scanned.push_back({time, time});
  last_frame_ = frame.time += entry().seam.start;
  {
    const Stopwatch stopwatch(table_.costs.gate_s);
    if (!camera().Look(frame)) ++table_.costs.frames_skimmed;
  }
  Settle();
  skimming_missed_ = skimming_missed_ || !camera().trusts_skimming();
  file.scanned.back().end = time;
  if (second_pass_) return;
  ++file.effort.analysed;
  ++table_.costs.frames_analysed;
  ++station_->result.analysed;
}

void VideoScan::Roll() {
  camera().BeginClip(entry().file.name,
                     second_pass_ ? std::optional(std::span(first_pass_)) : std::nullopt);
  splice_ = Splice(passage_.value().recap());
  rolling_ = true;
}

void VideoScan::StopRolling() {
  if (!std::exchange(rolling_, false)) return;
  camera().EndClip();
  Settle();
}

void VideoScan::Settle() {
  table_.site.Settle(*station_, entry().file.effort);
  for (Observation& observation : table_.site.hub().TakeLog(station_->address)) {
    splice_.Apply(observation);
    passage_.value().Note(std::move(observation));
  }
}

void VideoScan::Mark(Time time) {
  const Time now = entry().seam.start + time;
  const Bookmark here{time, entry().file.effort};
  std::optional<Bookmark> bookmark;
  if (!passage_.value().recap().QuietAt(now)) {
    candidate_.reset();
  } else if (!candidate_ || time - candidate_->time >= kQuietAfterBookmark) {
    bookmark = std::exchange(candidate_, here);
  }
  if (!bookmark && now - marked_ > kLongestUnmarked) bookmark = here;
  if (!bookmark) return;
  entry().bookmark = bookmark;
  marked_ = now;
  for (Passage::Segment& segment : passage_.value().segments())
    segment.entry.card.complete = &segment.entry != &entry();
}

void VideoScan::Store() {
  passage_.value().UpdateEvents();
  for (const Passage::Segment& segment : passage_.value().segments()) table_.Store(segment.entry);
}

void VideoScan::ClosePassage(bool complete) {
  Passage& passage = passage_.value();
  passage.EndClip();
  if (!complete) {
    // Clips can be slow to cut, and whoever stopped the scan may not wait for them.
    Store();
    table_.Checkpoint();
  }
  passage.UpdateMedia();
  for (auto& [file, entry] : passage.segments()) {
    if (complete) entry.card.complete = true;
    if (second_pass_) {
      entry.card.settled = true;
      const auto events = [](const FileResult& result) {
        return std::ranges::count(result.events, false, &Event::possible);
      };
      table_.costs.second_pass_events +=
          std::max<int64_t>(0, events(entry.file) - events(table_.Load(file).value().file));
      ++table_.costs.second_pass_files;
    } else if (first_new_ && file >= *first_new_) {
      table_.scan.meter.value().Conclude(entry.file);
    }
    table_.Store(std::move(entry));
  }
  passage_.reset();
  first_new_.reset();
}

void VideoScan::EndFile(const LedgerEntry& earlier, bool whole) {
  FileResult& file = entry().file;
  if (second_pass_ && whole && file.scanned != earlier.file.scanned)
    file.failure = "it changed during the scan";
  if (second_pass_) {
    file.effort = earlier.file.effort;
    entry().bookmark = earlier.bookmark;
  }
  if (whole && file.failure.empty()) return;
  rolling_ = false;
  if (!second_pass_) {
    ClosePassage(false);
  } else if (file.failure.empty()) {
    passage_.reset();
  } else {
    Abandon(earlier, std::string(file.failure));
  }
}

void VideoScan::Abandon(LedgerEntry standing, const std::string& cause) {
  AddOnce(std::string(kAbandoned) + cause, standing.file.warnings);
  standing.card.settled = false;
  abandoned_ = true;
  table_.Store(std::move(standing));
  passage_.reset();
  rolling_ = false;
}

void VideoScan::Finish() {
  if (!passage_) return;
  try {
    if (rolling_) table_.site.Open(*station_);
    StopRolling();
  } catch (const OutputError&) {
    throw;
  } catch (const std::exception& error) {
    if (second_pass_) {
      Abandon(table_.Load(videos_.back()).value(), error.what());
      return;
    }
    entry().file.failure = error.what();
  }
  ClosePassage(entry().file.failure.empty());
}

}  // namespace eyelid
