#include "light/dossier.h"

#include <algorithm>
#include <cmath>

#include "light/slicer.h"

namespace eyelid {
namespace {

constexpr size_t kMostReadings = 60;
// Correlations. A grille's stripes stay over 0.95 with its outline, and a lamp's soon fall under 0.
constexpr double kMovedInPicture = 0.3;
constexpr double kMovedInOutline = 0.7;
constexpr size_t kMovesToConfirm = 3;
// A code can look like a tone in one frame, but not like the same tone in most.
constexpr double kToneShare = 0.7;
constexpr double kSameToneShare = 0.05;
// A packet passes its checks by chance too seldom for this many in one lamp.
constexpr int64_t kFramesToBelieve = 3;
// With less, a packet seldom fits between a lamp's dark ends.
constexpr double kLeastPacketsTall = 1.1;
constexpr double kLongestExposureChips = 1.4;
// Under this, three periods of the lowest tone do not fit.
constexpr double kLeastPlainSeconds = 0.8e-3;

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
  const auto rows_before = static_cast<double>(before.swing.size());
  const auto rows_now = static_cast<double>(now.swing.size());
  double in_outline = -1;
  for (const double slip : {-1.0, 0.0, 1.0}) {
    in_outline = std::max({in_outline, Alikeness(before.swing, now.swing, slip),
                           Alikeness(before.swing, now.swing, slip + rows_now - rows_before),
                           Alikeness(before.swing, now.swing, slip, rows_now / rows_before)});
  }
  return in_outline < kMovedInOutline &&
         Alikeness(before.swing, now.swing, before.top - now.top) < kMovedInPicture;
}

}  // namespace

Dossier::Dossier(int id, double row_rate, bool still)
    : row_rate_(row_rate), still_(still), lamp_{.id = id} {}

void Dossier::Add(const Waypoint& place, Stripes stripes) {
  Extend(lamp_.path, place);
  ++lamp_.frames;
  lamp_.rows = static_cast<int>(stripes.profile.size());
  lamp_.profile = stripes.profile;
  Reading reading{.pattern = stripes.pattern, .period_rows = stripes.period_rows};
  if (stripes.Strong()) {
    Decode(place.time, stripes.profile);
    reading.blurred =
        ExposureRows(stripes.profile) > kLongestExposureChips * row_rate_ / kChipsPerSecond;
  }
  if (stripes.pattern >= Pattern::kFaint) {
    reading.moved = !reference_.swing.empty() && HaveMoved(reference_, stripes);
    if (reading.moved || reference_.swing.empty()) reference_ = std::move(stripes);
  }
  readings_.push_back(reading);
  if (readings_.size() > kMostReadings) readings_.pop_front();
  NameByTone();
}

void Dossier::Decode(Time time, std::vector<float> profile) {
  for (size_t way = 0; way < inboxes_.size(); ++way) {
    const std::vector<LampPacket> packets = ReadPackets(Slice(profile, row_rate_), row_rate_);
    for (const LampPacket& packet : packets) inboxes_[way].Take(time, packet);
    if (!packets.empty()) ++frames_decoded_[way];
    std::ranges::reverse(profile);
  }
}

size_t Dossier::Count(Pattern pattern) const {
  return std::ranges::count(readings_, pattern, &Reading::pattern);
}

bool Dossier::Flickers() const {
  return static_cast<size_t>(std::ranges::count_if(readings_, &Reading::moved)) >= kMovesToConfirm;
}

// A name is kept when the lamp gets too small to give it again.
void Dossier::NameByTone() {
  std::vector<double> periods;
  for (const Reading& reading : readings_) {
    if (reading.pattern == Pattern::kTone) periods.push_back(reading.period_rows);
  }
  if (periods.empty() || !(still_ || Flickers())) return;
  std::ranges::sort(periods);
  const double median = periods[periods.size() / 2];
  const auto agreeing = std::ranges::count_if(
      periods, [&](double period) { return std::abs(period - median) <= kSameToneShare * median; });
  if (static_cast<double>(agreeing) >= kToneShare * static_cast<double>(readings_.size()))
    lamp_.period_rows = median;
}

Snag Dossier::Diagnose() const {
  const auto mostly = [&](size_t count) { return 2 * count > readings_.size(); };
  const double seconds_tall = lamp_.rows / row_rate_;
  const size_t strong = Count(Pattern::kCode) + Count(Pattern::kTone);
  const size_t banded = strong + Count(Pattern::kFew) + Count(Pattern::kFaint);
  if (!mostly(banded)) {
    if (mostly(Count(Pattern::kTextured))) return Snag::kScenery;
    return seconds_tall < kLeastPlainSeconds ? Snag::kTooSmall : Snag::kSteady;
  }
  if (!still_ && !Flickers()) return Snag::kScenery;
  if (mostly(Count(Pattern::kFaint))) return Snag::kLongExposure;
  if (seconds_tall < kLeastPacketsTall * kChipsInPacket / kChipsPerSecond) return Snag::kTooSmall;
  const bool blurred =
      mostly(std::ranges::count_if(readings_, &Reading::blurred) + Count(Pattern::kFaint));
  return blurred ? Snag::kLongExposure : Snag::kUnknownCode;
}

bool Dossier::Matters() const {
  return readings_.back().pattern >= Pattern::kCode &&
         (Flickers() || readings_.size() < kMostReadings / 4);
}

Lamp Dossier::Verdict() const {
  Lamp lamp = lamp_;
  const size_t way = frames_decoded_[1] > frames_decoded_[0] ? 1 : 0;
  if (frames_decoded_[way] >= (still_ ? 1 : kFramesToBelieve)) {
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
  if (!read) lamp.snag = Diagnose();
  return lamp;
}

}  // namespace eyelid
