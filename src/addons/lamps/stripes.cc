#include "addons/lamps/stripes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

// The trend is smoothed over this long, which preserves the modulation of any tone from 1 kHz up.
constexpr double kTrendSeconds = 1 / 3500.0;
constexpr double kMinToneHz = 800;
constexpr double kMinPeriodRows = 2.5;
// This is added to the trend, so that noise in the dark does not count as modulation.
constexpr float kDarkLevels = 6;
// These are standard deviations of the modulation. A square wave that falls to black has nearly 1.
constexpr double kStrongModulation = 0.25;
constexpr double kWeakModulation = 0.015;
// Agreement is the correlation of the left half's modulation with the right half's. A rolling
// shutter's bands are exactly horizontal, so they agree closely.
constexpr double kMinAgreement = 0.6;
constexpr double kMinWeakAgreement = 0.9;
constexpr size_t kMinCrossings = 4;
constexpr size_t kMinWeakCrossings = 10;
// Purity is the share of the power that lies in the main lobes of a tone.
constexpr double kMinPurity = 0.6;
// A bright lamp's glow goes on beyond its box, and adds periods to measure.
constexpr double kOverhangSeconds = 1 / 3000.0;

std::vector<float> RowMeans(const cv::Mat& patch) {
  std::vector<float> means(patch.rows);
  for (int y = 0; y < patch.rows; ++y) {
    const uint8_t* row = patch.ptr(y);
    int sum = 0;
    for (int x = 0; x < patch.cols; ++x) sum += row[x];
    means[y] = static_cast<float>(sum) / static_cast<float>(patch.cols);
  }
  return means;
}

std::vector<float> ModulationOf(const std::vector<float>& profile, double row_rate) {
  std::vector<float> modulation;
  cv::GaussianBlur(profile, modulation, {0, 1}, kTrendSeconds * row_rate, 0, cv::BORDER_REFLECT);
  for (size_t y = 0; y < modulation.size(); ++y)
    modulation[y] = (profile[y] - modulation[y]) / (modulation[y] + kDarkLevels);
  return modulation;
}

// Returns the rows at which the profile crosses its trend. A crossing counts only once the
// modulation reaches a third of its standard deviation on the other side.
std::vector<double> CrossingsOf(const std::vector<float>& modulation, double deviation) {
  std::vector<double> crossings;
  double latest = 0;
  int side = 0;
  for (size_t y = 0; y < modulation.size(); ++y) {
    if (y > 0 && (modulation[y] > 0) != (modulation[y - 1] > 0))
      latest = static_cast<double>(y) + modulation[y - 1] / (modulation[y - 1] - modulation[y]);
    if (std::abs(modulation[y]) < deviation / 3) continue;
    const int now = modulation[y] > 0 ? 1 : -1;
    if (now == -side) crossings.push_back(latest);
    side = now;
  }
  return crossings;
}

// A few chips of a code can have a strong tone, but their cycles differ by a whole chip.
bool IsPeriodic(const std::vector<double>& crossings, double period_rows) {
  constexpr double kMaxError = 0.17;  // The largest error in a cycle's length, in periods.
  // The first and last crossings are skipped, because they may be the lamp's own edges.
  for (size_t i = 3; i + 1 < crossings.size(); ++i) {
    const double periods = (crossings[i] - crossings[i - 2]) / period_rows;
    if (std::abs(periods - std::round(periods)) > kMaxError) return false;
  }
  return true;
}

struct Tone {
  double period_rows = 0;
  double purity = 0;
};

Tone StrongestTone(const std::vector<float>& modulation, double row_rate) {
  constexpr int kPadding = 8;
  // A lamp that clips has thin dark bands, and so a strong second harmonic.
  constexpr int kHarmonics = 2;
  // The half-width of a Hann window's main lobe, in cycles over the window's length.
  constexpr double kMainLobe = 1.5;
  const int rows = static_cast<int>(modulation.size());
  const int length = cv::getOptimalDFTSize(kPadding * rows);
  cv::Mat1f windowed(1, length, 0.0F);
  for (int y = 0; y < rows; ++y)
    windowed(y) = modulation[y] *
                  static_cast<float>(std::pow(std::sin(std::numbers::pi * (y + 0.5) / rows), 2));
  cv::Mat2f spectrum;
  cv::dft(windowed, spectrum, cv::DFT_COMPLEX_OUTPUT);
  const auto power = [&](int bin) { return spectrum(bin).dot(spectrum(bin)); };

  const int lowest = std::max(1, cvRound(length * kMinToneHz / row_rate));
  const int highest = cvRound(length / kMinPeriodRows);
  int peak = lowest;
  for (int bin = lowest; bin <= highest; ++bin) peak = power(bin) > power(peak) ? bin : peak;
  double total = 0;
  double near = 0;
  for (int bin = lowest; bin <= highest; ++bin) {
    total += power(bin);
    const int harmonic = std::clamp(cvRound(1.0 * bin / peak), 1, kHarmonics);
    if (std::abs(bin - harmonic * peak) <= kMainLobe * length / rows) near += power(bin);
  }
  const double curvature = 2 * power(peak) - power(peak - 1) - power(peak + 1);
  if (!(curvature > 0) || peak == lowest) return {};
  const double offset =
      std::clamp((power(peak + 1) - power(peak - 1)) / (2 * curvature), -0.5, 0.5);
  return {.period_rows = length / (peak + offset), .purity = near / total};
}

}  // namespace

Stripes ReadStripes(const Plane& picture, const Box& box, double row_rate) {
  constexpr int kMinSidePx = 6;
  const cv::Mat levels = AsMat(picture);
  const cv::Rect whole = PixelsOf(box, levels.size());
  if (whole.width < kMinSidePx || whole.height < kMinSidePx) return {};
  const int half = std::max(2, whole.width / 5);
  const int middle = whole.x + whole.width / 2;
  const std::vector<float> left = RowMeans(levels({middle - half, whole.y, half, whole.height}));
  const std::vector<float> right = RowMeans(levels({middle, whole.y, half, whole.height}));
  Stripes stripes{.left = whole.x, .right = whole.br().x, .top = whole.y};
  cv::addWeighted(left, 0.5, right, 0.5, 0, stripes.profile);
  stripes.modulation = ModulationOf(stripes.profile, row_rate);

  // A round lamp dims towards its ends, which must not count as stripes.
  const cv::Range body(whole.height / 8, whole.height - whole.height / 8);
  const cv::Mat left_modulation = cv::Mat(ModulationOf(left, row_rate), true).rowRange(body);
  const cv::Mat right_modulation = cv::Mat(ModulationOf(right, row_rate), true).rowRange(body);
  const double deviation =
      cv::norm(cv::Mat(stripes.modulation).rowRange(body)) / std::sqrt(body.size());
  const double agreement = left_modulation.dot(right_modulation) /
                           (cv::norm(left_modulation) * cv::norm(right_modulation));
  const std::vector<double> crossings = CrossingsOf(stripes.modulation, deviation);
  if (deviation < kStrongModulation) {
    const bool banded = deviation >= kWeakModulation && agreement >= kMinWeakAgreement &&
                        crossings.size() >= kMinWeakCrossings;
    if (banded) stripes.pattern = Pattern::kWeak;
    if (!banded && deviation >= kStrongModulation / 2) stripes.pattern = Pattern::kTextured;
    return stripes;
  }
  if (agreement < kMinAgreement || crossings.size() < kMinCrossings) {
    stripes.pattern = agreement < kMinAgreement ? Pattern::kTextured : Pattern::kFew;
    return stripes;
  }

  const int overhang = cvRound(kOverhangSeconds * row_rate);
  const cv::Rect tall =
      cv::Rect(middle - half, whole.y - overhang, 2 * half, whole.height + 2 * overhang) &
      cv::Rect({}, levels.size());
  const Tone tone = StrongestTone(ModulationOf(RowMeans(levels(tall)), row_rate), row_rate);
  stripes.period_rows = tone.period_rows;
  stripes.pattern = tone.purity >= kMinPurity && IsPeriodic(crossings, tone.period_rows)
                        ? Pattern::kTone
                        : Pattern::kCode;
  return stripes;
}

}  // namespace eyelid::addons
