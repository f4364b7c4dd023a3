#include "addons/lamps/lamp_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "addons/lamps/slicer.h"

namespace eyelid::addons {
namespace {

constexpr size_t kMaxReadings = 60;
// Stripes that have not moved in this many readings belong to scenery.
constexpr size_t kReadingsToReject = 15;
constexpr Time kMaxSignalGap = 500ms;
// Stripes have moved if their correlation with the reference falls under these limits. Relative to
// the outline, a grille's stays over 0.95 and a lamp's soon falls under 0.
constexpr double kMovedInPicture = 0.3;
constexpr double kMovedInOutline = 0.7;
constexpr double kMovedInSteadyOutline = 0.95;
constexpr size_t kMovesToConfirm = 3;
// A code can look like a tone in one frame, but not like the same tone in most.
constexpr double kToneShare = 0.7;
constexpr double kSameToneShare = 0.05;
// A packet passes its checks by chance too seldom to do so in this many frames of one lamp.
constexpr int64_t kMinDecodedFrames = 3;
// In a lamp that is fewer packets tall than this, a packet seldom fits between the dark ends.
constexpr double kMinPacketsTall = 1.1;
constexpr double kMaxExposureChips = 1.4;
// In a lamp whose rows span less time than this, three periods of the lowest tone do not fit.
constexpr double kMinPlainSeconds = 0.8e-3;

// Returns the normalised correlation of two modulation profiles. Row y of the first is compared
// with row `offset` + `stretch` * y of the second.
double ModulationCorrelation(const std::vector<float>& first, const std::vector<float>& second,
                             double offset, double stretch = 1) {
  double products = 0;
  double first_power = 0;
  double second_power = 0;
  // The lamp's ends are left out, because they never change and would swamp weak stripes.
  for (size_t y = first.size() / 8; y < first.size() - first.size() / 8; ++y) {
    const int64_t other = std::lround(offset + stretch * static_cast<double>(y));
    if (other < 0 || other >= std::ssize(second)) continue;
    products += first[y] * second[other];
    first_power += first[y] * first[y];
    second_power += second[other] * second[other];
  }
  return products == 0 ? 0 : products / std::sqrt(first_power * second_power);
}

// A grille's stripes keep their place in the picture, or move with its top edge, its bottom edge or
// both. A lamp's stripes do none of these.
bool HaveMoved(const Stripes& before, const Stripes& now) {
  const auto rows_before = static_cast<double>(before.modulation.size());
  const auto rows_now = static_cast<double>(now.modulation.size());
  double in_outline = -1;
  for (const double shift : {-1.0, 0.0, 1.0}) {
    in_outline = std::max(
        {in_outline, ModulationCorrelation(before.modulation, now.modulation, shift),
         ModulationCorrelation(before.modulation, now.modulation, shift + rows_now - rows_before),
         ModulationCorrelation(before.modulation, now.modulation, shift, rows_now / rows_before)});
  }
  // Dark bands hide a lamp's ends, so its outline partly moves with its stripes too. If only its
  // height has changed, there was no shake or zoom, and a small drop in correlation is enough.
  const bool only_height_changed = std::abs(now.left - before.left) <= 1 &&
                                   std::abs(now.right - before.right) <= 1 &&
                                   std::abs(rows_now - rows_before) > 2;
  return in_outline < (only_height_changed ? kMovedInSteadyOutline : kMovedInOutline) &&
         ModulationCorrelation(before.modulation, now.modulation, before.top - now.top) <
             kMovedInPicture;
}

bool SameTone(double period_rows, double other) {
  return std::abs(period_rows - other) <= kSameToneShare * other;
}

// Half of a lamp's rows should be dark, so a lamp with most rows saturated has bloomed.
bool Clips(const std::vector<float>& profile) {
  constexpr float kSaturatedLevel = 245;
  const auto saturated =
      std::ranges::count_if(profile, [](float level) { return level >= kSaturatedLevel; });
  return 5 * saturated > 3 * std::ssize(profile);
}

}  // namespace

LampTrack::LampTrack(int id, double row_rate, bool single_picture)
    : row_rate_(row_rate), single_picture_(single_picture), lamp_{.id = id} {}

void LampTrack::Add(const vision::Waypoint& waypoint, Stripes stripes, bool outlined) {
  last_seen_ = waypoint.time;
  ++lamp_.frames;
  Reading reading{.pattern = stripes.pattern,
                  .period_rows = stripes.period_rows,
                  .clipped = Clips(stripes.profile)};
  const bool had_packets = SendsPackets();
  bool decoded = false;
  if (stripes.Strong()) {
    last_striped_ = waypoint.time;
    decoded = Decode(waypoint.time, stripes.profile);
    reading.blurred =
        ExposureRows(stripes.profile) > kMaxExposureChips * row_rate_ / kChipsPerSecond;
  }
  // Once a lamp has a known tone or packets, its path grows only in frames that show them, because
  // its box may slide onto something else.
  const bool same_tone = !lamp_.period_rows || SameTone(stripes.period_rows, *lamp_.period_rows);
  if (decoded || (!had_packets && same_tone)) {
    vision::AppendWaypoint(lamp_.path, waypoint);
    lamp_.rows = static_cast<int>(stripes.profile.size());
    lamp_.profile = stripes.profile;
  }
  if (outlined && stripes.pattern >= Pattern::kWeak) {
    reading.moved = !reference_.modulation.empty() && HaveMoved(reference_, stripes);
    if (reading.moved || reference_.modulation.empty()) reference_ = std::move(stripes);
  }
  readings_.push_back(reading);
  if (readings_.size() > kMaxReadings) readings_.pop_front();
  IdentifyTone();
}

bool LampTrack::Decode(Time time, std::vector<float> profile) {
  bool any = false;
  for (size_t direction = 0; direction < assemblers_.size(); ++direction) {
    const std::vector<LampPacket> packets = ReadPackets(Slice(profile, row_rate_), row_rate_);
    for (const LampPacket& packet : packets) assemblers_[direction].Add(time, packet);
    if (!packets.empty()) ++frames_decoded_[direction];
    any = any || !packets.empty();
    std::ranges::reverse(profile);
  }
  return any;
}

bool LampTrack::SendsPackets() const {
  return std::ranges::max(frames_decoded_) >= (single_picture_ ? 1 : kMinDecodedFrames);
}

size_t LampTrack::Count(Pattern pattern) const {
  return std::ranges::count(readings_, pattern, &Reading::pattern);
}

bool LampTrack::Flickers() const {
  return std::cmp_greater_equal(std::ranges::count_if(readings_, &Reading::moved), kMovesToConfirm);
}

void LampTrack::IdentifyTone() {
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
  if ((single_picture_ || moves >= kMovesToConfirm) &&
      agreeing >= kToneShare * static_cast<double>(readings_.size()) &&
      SameTone(median, lamp_.period_rows.value_or(median)))
    lamp_.period_rows = median;
}

ReadProblem LampTrack::Diagnose() const {
  const auto mostly = [&](size_t count) { return 2 * count > readings_.size(); };
  const double seconds_tall = lamp_.rows / row_rate_;
  const size_t strong = Count(Pattern::kCode) + Count(Pattern::kTone);
  const size_t banded = strong + Count(Pattern::kFew) + Count(Pattern::kWeak);
  if (!mostly(banded)) {
    if (mostly(Count(Pattern::kTextured))) return ReadProblem::kScenery;
    return seconds_tall < kMinPlainSeconds ? ReadProblem::kTooSmall : ReadProblem::kSteady;
  }
  if (!single_picture_ && !Flickers()) return ReadProblem::kScenery;
  if (mostly(Count(Pattern::kWeak)) || mostly(std::ranges::count_if(readings_, &Reading::clipped)))
    return ReadProblem::kLongExposure;
  if (seconds_tall < kMinPacketsTall * kChipsInPacket / kChipsPerSecond)
    return ReadProblem::kTooSmall;
  const bool blurred =
      mostly(std::ranges::count_if(readings_, &Reading::blurred) + Count(Pattern::kWeak));
  return blurred ? ReadProblem::kLongExposure : ReadProblem::kUnknownCode;
}

bool LampTrack::IsCandidate() const {
  return last_striped_ && last_seen() - *last_striped_ < kMaxSignalGap &&
         (Flickers() || readings_.size() < kReadingsToReject);
}

bool LampTrack::StoppedSending() const {
  return (lamp_.period_rows || SendsPackets()) &&
         last_seen_ - lamp_.path.back().time >= kMaxSignalGap;
}

Lamp LampTrack::Result() const {
  Lamp lamp = lamp_;
  const size_t direction = frames_decoded_[1] > frames_decoded_[0] ? 1 : 0;
  if (SendsPackets()) {
    lamp.period_rows.reset();
    lamp.frames_decoded = frames_decoded_[direction];
    lamp.bytes_received = assemblers_[direction].bytes_received();
    lamp.bytes = assemblers_[direction].Hex();
    lamp.messages = assemblers_[direction].messages();
  }
  lamp.confirmed = lamp.frames_decoded > 0 || (lamp.period_rows && !single_picture_);
  // A lamp with packets in most frames but no message has no problem: it was only seen too briefly.
  const bool read =
      lamp.period_rows || !lamp.messages.empty() || 4 * lamp.frames_decoded > 3 * lamp.frames;
  if (!read) lamp.problem = Diagnose();
  return lamp;
}

}  // namespace eyelid::addons
