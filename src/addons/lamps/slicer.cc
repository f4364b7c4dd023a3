#include "addons/lamps/slicer.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace eyelid::addons {
namespace {

constexpr float kGamma = 2.2F;
// The window for the local range holds a light chip and a dark one anywhere in a packet.
constexpr double kRangeChips = 8;
constexpr size_t kMaxTrimmedChips = 3;  // The most chips that are dropped from each end.
constexpr int kMaxRunChips = 3;
// The profile must pass the middle by this share of its range, or noise would split a band.
constexpr float kHysteresis = 0.1F;

std::vector<float> Linear(std::span<const float> profile) {
  std::vector<float> light(profile.size());
  std::ranges::transform(profile, light.begin(),
                         [](float level) { return std::pow(level / UINT8_MAX, kGamma); });
  return light;
}

// `bloom` is the number of rows by which a light band is too long, and a dark one too short.
Chips ChipsIn(std::span<const Band> bands, double chip_rows, double bloom) {
  Chips chips;
  for (const Band& band : bands) {
    const double count = (band.rows + (band.lit ? -bloom : bloom)) / chip_rows;
    // The first and last bands are cut by the lamp's edge, which can fall anywhere in a chip.
    const bool cut = &band == &bands.front() || &band == &bands.back();
    const double whole = cut && !band.lit ? 1 : std::round(count);
    // A band longer than the longest run is not part of a packet, so its exact length is
    // irrelevant.
    chips.insert(chips.end(), static_cast<size_t>(std::clamp(whole, 1.0, kMaxRunChips + 1.0)),
                 band.lit ? 1 : 0);
  }
  return chips;
}

}  // namespace

std::vector<Band> Slice(std::span<const float> profile, double row_rate) {
  if (profile.empty()) return {};
  const std::vector<float> light = Linear(profile);
  const double chip_rows = row_rate / kChipsPerSecond;
  const cv::Mat window = cv::Mat::ones(1, cvRound(kRangeChips * chip_rows) | 1, CV_8U);
  std::vector<float> high;
  std::vector<float> low;
  cv::dilate(light, high, window);
  cv::erode(light, low, window);
  const auto excess = [&](size_t y) { return light[y] - (high[y] + low[y]) / 2; };

  std::vector<Band> bands = {{.lit = excess(0) > 0}};
  double crossing = 0;
  for (size_t y = 1; y < light.size(); ++y) {
    if ((excess(y) > 0) != (excess(y - 1) > 0))
      crossing = static_cast<double>(y) - 0.5 + excess(y - 1) / (excess(y - 1) - excess(y));
    const bool lit = excess(y) > 0;
    if (lit == bands.back().lit || std::abs(excess(y)) < kHysteresis * (high[y] - low[y])) continue;
    bands.back().rows = crossing - bands.back().start;
    bands.push_back({.start = crossing, .lit = lit});
  }
  bands.back().rows = static_cast<double>(light.size()) - bands.back().start;
  return bands;
}

std::vector<LampPacket> ReadPackets(std::span<const Band> bands, double row_rate) {
  double preamble_rows = 0;
  for (size_t i = 1; i + 1 < bands.size(); ++i) {
    if (bands[i].lit) preamble_rows = std::max(preamble_rows, bands[i].rows);
  }
  if (!(preamble_rows > 0)) return {};
  const double chip_rows = row_rate / kChipsPerSecond;
  // A lamp that is bright enough to clip has wider light bands.
  for (const auto& [rows, bloom] : {std::pair(chip_rows, 0.0),
                                    {chip_rows, preamble_rows - kMaxRunChips * chip_rows},
                                    {preamble_rows / kMaxRunChips, 0.0}}) {
    const Chips chips = ChipsIn(bands, rows, bloom);
    // A round lamp's narrow ends often give a wrong chip or two.
    for (size_t trim = 0; trim <= kMaxTrimmedChips && 2 * trim < chips.size(); ++trim) {
      std::vector<LampPacket> packets =
          FindPackets(std::span(chips).subspan(trim, chips.size() - 2 * trim));
      if (!packets.empty()) return packets;
    }
  }
  return {};
}

double ExposureRows(std::span<const float> profile) {
  constexpr size_t kStepRows = 2;  // Over a single row, noise would look like a steep edge.
  const std::vector<float> light = Linear(profile);
  std::vector<float> steps;
  for (size_t y = kStepRows; y < light.size(); ++y)
    steps.push_back(std::abs(light[y] - light[y - kStepRows]));
  if (steps.empty()) return 0;
  const auto steep = steps.begin() + std::ssize(steps) * 9 / 10;
  std::ranges::nth_element(steps, steep);
  const auto [darkest, brightest] = std::ranges::minmax(light);
  return *steep > 0 ? kStepRows * (brightest - darkest) / *steep : 0;
}

}  // namespace eyelid::addons
