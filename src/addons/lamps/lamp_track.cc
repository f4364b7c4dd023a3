#include "addons/lamps/lamp_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "addons/lamps/slicer.h"

namespace eyelid::addons {
namespace {

constexpr size_t kMaxReadings = 60;
// Stripes that have not moved in this many are scenery's.
constexpr size_t kReadingsToJudge = 15;
constexpr Time kLongestLull = 500ms;
// Correlations. A grille's stripes stay over 0.95 with its outline, and a lamp's soon fall under 0.
constexpr double kMovedInPicture = 0.3;
constexpr double kMovedInOutline = 0.7;
constexpr double kMovedInSteadyOutline = 0.95;
constexpr size_t kMovesToConfirm = 3;
// A code can look like a tone in one frame, but not like the same tone in most.
constexpr double kToneShare = 0.7;
constexpr double kSameToneShare = 0.05;
// A packet passes its checks by chance too seldom for this many in one lamp.
constexpr int64_t kFramesToBelieve = 3;
// With less, a packet seldom fits between a lamp's dark ends.
constexpr double kMinPacketsTall = 1.1;
constexpr double kLongestExposureChips = 1.4;
// Under this, three periods of the lowest tone do not fit.
constexpr double kMinPlainSeconds = 0.8e-3;

// The correlation of one swing with another, whose row is `offset` + `stretch` times the first's.
double Alikeness(const std::vector<float>& first, const std::vector<float>& second, double offset,
                 double stretch = 1) {
  double products = 0;
  double first_power = 0;
  double second_power = 0;
  // A lamp's own ends never change, and would drown faint stripes.
  for (size_t y = first.size() / 8; y < first.size() - first.size() / 8; ++y) {
    const int64_t other = std::lround(offset + stretch * static_cast<double>(y));
    if (other < 0 || other >= std::ssize(second)) continue;
    products += first[y] * second[other];
    first_power += first[y] * first[y];
    second_power += second[other] * second[other];
  }
  return products == 0 ? 0 : products / std::sqrt(first_power * second_power);
}

// A grille's stripes keep their place in the picture, or go with its top, its bottom or both.
bool HaveMoved(const Stripes& before, const Stripes& now) {
  const auto rows_before = static_cast<double>(before.modulation.size());
  const auto rows_now = static_cast<double>(now.modulation.size());
  double in_outline = -1;
  for (const double slip : {-1.0, 0.0, 1.0}) {
    in_outline =
        std::max({in_outline, Alikeness(before.modulation, now.modulation, slip),
                  Alikeness(before.modulation, now.modulation, slip + rows_now - rows_before),
                  Alikeness(before.modulation, now.modulation, slip, rows_now / rows_before)});
  }
  // Dark bands hide a lamp's ends, so its outline partly goes with its stripes too. Where only its
  // height has changed, it is no shake or zoom, and a small difference will do.
  const bool unshaken = std::abs(now.left - before.left) <= 1 &&
                        std::abs(now.right - before.right) <= 1 &&
                        std::abs(rows_now - rows_before) > 2;
  return in_outline < (unshaken ? kMovedInSteadyOutline : kMovedInOutline) &&
         Alikeness(before.modulation, now.modulation, before.top - now.top) < kMovedInPicture;
}

bool SameTone(double period_rows, double other) {
  return std::abs(period_rows - other) <= kSameToneShare * other;
}

// Half of a lamp's rows are dark, so with most of them at the top of the range it has bloomed.
bool Clips(const std::vector<float>& profile) {
  constexpr float kTopLevel = 245;
  const auto topped =
      std::ranges::count_if(profile, [](float level) { return level >= kTopLevel; });
  return 5 * topped > 3 * std::ssize(profile);
}

}  // namespace

LampTrack::LampTrack(int id, double row_rate, bool still)
    : row_rate_(row_rate), still_(still), lamp_{.id = id} {}

void LampTrack::Add(const vision::Waypoint& place, Stripes stripes, bool outlined) {
  last_seen_ = place.time;
  ++lamp_.frames;
  Reading reading{.pattern = stripes.pattern,
                  .period_rows = stripes.period_rows,
                  .clipped = Clips(stripes.profile)};
  const bool had_packets = SendsPackets();
  bool decoded = false;
  if (stripes.Strong()) {
    last_striped_ = place.time;
    decoded = Decode(place.time, stripes.profile);
    reading.blurred =
        ExposureRows(stripes.profile) > kLongestExposureChips * row_rate_ / kChipsPerSecond;
  }
  // Once it has a name, it has been only where it bore that out: its box may slide onto something
  // else.
  const bool same_tone = !lamp_.period_rows || SameTone(stripes.period_rows, *lamp_.period_rows);
  if (decoded || (!had_packets && same_tone)) {
    vision::AppendWaypoint(lamp_.path, place);
    lamp_.rows = static_cast<int>(stripes.profile.size());
    lamp_.profile = stripes.profile;
  }
  if (outlined && stripes.pattern >= Pattern::kFaint) {
    reading.moved = !reference_.modulation.empty() && HaveMoved(reference_, stripes);
    if (reading.moved || reference_.modulation.empty()) reference_ = std::move(stripes);
  }
  readings_.push_back(reading);
  if (readings_.size() > kMaxReadings) readings_.pop_front();
  NameByTone();
}

bool LampTrack::Decode(Time time, std::vector<float> profile) {
  bool any = false;
  for (size_t way = 0; way < inboxes_.size(); ++way) {
    const std::vector<LampPacket> packets = ReadPackets(Slice(profile, row_rate_), row_rate_);
    for (const LampPacket& packet : packets) inboxes_[way].Add(time, packet);
    if (!packets.empty()) ++frames_decoded_[way];
    any = any || !packets.empty();
    std::ranges::reverse(profile);
  }
  return any;
}

bool LampTrack::SendsPackets() const {
  return std::ranges::max(frames_decoded_) >= (still_ ? 1 : kFramesToBelieve);
}

size_t LampTrack::Count(Pattern pattern) const {
  return std::ranges::count(readings_, pattern, &Reading::pattern);
}

bool LampTrack::Flickers() const {
  return std::cmp_greater_equal(std::ranges::count_if(readings_, &Reading::moved), kMovesToConfirm);
}

void LampTrack::NameByTone() {
  std::vector<double> periods;
  for (const Reading& reading : readings_) {
    if (reading.pattern == Pattern::kTone) periods.push_back(reading.period_rows);
  }
  if (periods.empty()) return;
  std::ranges::sort(periods);
  const double median = periods[periods.size() / 2];
  double agreeing = 0;
  size_t moves = 0;
  for (const Reading& reading : readings_) {
    if (reading.pattern != Pattern::kTone || !SameTone(reading.period_rows, median)) continue;
    ++agreeing;
    moves += reading.moved ? 1 : 0;
  }
  if ((still_ || moves >= kMovesToConfirm) &&
      agreeing >= kToneShare * static_cast<double>(readings_.size()) &&
      SameTone(median, lamp_.period_rows.value_or(median)))
    lamp_.period_rows = median;
}

ReadProblem LampTrack::Diagnose() const {
  const auto mostly = [&](size_t count) { return 2 * count > readings_.size(); };
  const double seconds_tall = lamp_.rows / row_rate_;
  const size_t strong = Count(Pattern::kCode) + Count(Pattern::kTone);
  const size_t banded = strong + Count(Pattern::kFew) + Count(Pattern::kFaint);
  if (!mostly(banded)) {
    if (mostly(Count(Pattern::kTextured))) return ReadProblem::kScenery;
    return seconds_tall < kMinPlainSeconds ? ReadProblem::kTooSmall : ReadProblem::kSteady;
  }
  if (!still_ && !Flickers()) return ReadProblem::kScenery;
  if (mostly(Count(Pattern::kFaint)) || mostly(std::ranges::count_if(readings_, &Reading::clipped)))
    return ReadProblem::kLongExposure;
  if (seconds_tall < kMinPacketsTall * kChipsInPacket / kChipsPerSecond)
    return ReadProblem::kTooSmall;
  const bool blurred =
      mostly(std::ranges::count_if(readings_, &Reading::blurred) + Count(Pattern::kFaint));
  return blurred ? ReadProblem::kLongExposure : ReadProblem::kUnknownCode;
}

bool LampTrack::IsCandidate() const {
  return last_striped_ && last_seen() - *last_striped_ < kLongestLull &&
         (Flickers() || readings_.size() < kReadingsToJudge);
}

bool LampTrack::StoppedSending() const {
  return (lamp_.period_rows || SendsPackets()) &&
         last_seen_ - lamp_.path.back().time >= kLongestLull;
}

Lamp LampTrack::Result() const {
  Lamp lamp = lamp_;
  const size_t way = frames_decoded_[1] > frames_decoded_[0] ? 1 : 0;
  if (SendsPackets()) {
    lamp.period_rows.reset();
    lamp.frames_decoded = frames_decoded_[way];
    lamp.bytes_received = inboxes_[way].bytes_received();
    lamp.bytes = inboxes_[way].Hex();
    lamp.messages = inboxes_[way].messages();
  }
  lamp.confirmed = lamp.frames_decoded > 0 || (lamp.period_rows && !still_);
  // One that is read in most frames, and has sent no message, has only been seen for too little
  // time.
  const bool read =
      lamp.period_rows || !lamp.messages.empty() || 4 * lamp.frames_decoded > 3 * lamp.frames;
  if (!read) lamp.problem = Diagnose();
  return lamp;
}

}  // namespace eyelid::addons
