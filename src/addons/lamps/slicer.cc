#include "addons/lamps/slicer.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace eyelid::addons {
namespace {

constexpr float kGamma = 2.2F;
// Long enough to hold a light chip and a dark one anywhere in a packet.
constexpr double kRangeChips = 8;
constexpr size_t kMaxDoubtfulChips = 3;  // At each end.
constexpr int kLongestRunChips = 3;
// It must get this share of its range past the middle, or noise would split a band.
constexpr float kHysteresis = 0.1F;

std::vector<float> Linear(std::span<const float> profile) {
  std::vector<float> light(profile.size());
  std::ranges::transform(profile, light.begin(),
                         [](float level) { return std::pow(level / UINT8_MAX, kGamma); });
  return light;
}

// `bloom` is by how many rows a light band is too long, and a dark one too short.
Chips ChipsIn(std::span<const Band> bands, double chip_rows, double bloom) {
  Chips chips;
  for (const Band& band : bands) {
    const double count = (band.rows + (band.lit ? -bloom : bloom)) / chip_rows;
    // At either end, it is the lamp's edge that cuts a band, anywhere in a chip.
    const bool cut = &band == &bands.front() || &band == &bands.back();
    const double whole = cut && !band.lit ? 1 : std::round(count);
    // A longer band is no part of a packet, however long it is.
    chips.insert(chips.end(), static_cast<size_t>(std::clamp(whole, 1.0, kLongestRunChips + 1.0)),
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
                                    {chip_rows, preamble_rows - kLongestRunChips * chip_rows},
                                    {preamble_rows / kLongestRunChips, 0.0}}) {
    const Chips chips = ChipsIn(bands, rows, bloom);
    // A round lamp's narrow ends often give a wrong chip or two.
    for (size_t trim = 0; trim <= kMaxDoubtfulChips && 2 * trim < chips.size(); ++trim) {
      std::vector<LampPacket> packets =
          FindPackets(std::span(chips).subspan(trim, chips.size() - 2 * trim));
      if (!packets.empty()) return packets;
    }
  }
  return {};
}

double ExposureRows(std::span<const float> profile) {
  constexpr size_t kStepRows = 2;  // Over one, noise would pass for a steep edge.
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
