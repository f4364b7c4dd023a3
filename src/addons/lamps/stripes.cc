#include "addons/lamps/stripes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"

namespace eyelid::addons {
namespace {

// The trend is smoothed over this long, which leaves the swing of any tone from 1 kHz.
constexpr double kTrendSeconds = 1 / 3500.0;
constexpr double kLowestHz = 800;
constexpr double kShortestPeriodRows = 2.5;
// Added to the trend, so that noise in the dark is no swing.
constexpr float kDarkLevels = 6;
// Deviations of the swing. A square wave that falls to black has nearly 1.
constexpr double kStrongSwing = 0.25;
constexpr double kFaintSwing = 0.015;
// The correlation of the left half's swing with the right's. A shutter's bands are dead level.
constexpr double kMinAgreement = 0.6;
constexpr double kMinFaintAgreement = 0.9;
constexpr size_t kMinCrossings = 4;
constexpr size_t kMinFaintCrossings = 10;
// The share of the power that lies in the main lobes of a tone.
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

std::vector<float> SwingOf(const std::vector<float>& profile, double row_rate) {
  std::vector<float> swing;
  cv::GaussianBlur(profile, swing, {0, 1}, kTrendSeconds * row_rate, 0, cv::BORDER_REFLECT);
  for (size_t y = 0; y < swing.size(); ++y)
    swing[y] = (profile[y] - swing[y]) / (swing[y] + kDarkLevels);
  return swing;
}

// The rows at which it crosses its trend, going on to a third of its deviation on the other side.
std::vector<double> CrossingsOf(const std::vector<float>& swing, double deviation) {
  std::vector<double> crossings;
  double latest = 0;
  int side = 0;
  for (size_t y = 0; y < swing.size(); ++y) {
    if (y > 0 && (swing[y] > 0) != (swing[y - 1] > 0))
      latest = static_cast<double>(y) + swing[y - 1] / (swing[y - 1] - swing[y]);
    if (std::abs(swing[y]) < deviation / 3) continue;
    const int now = swing[y] > 0 ? 1 : -1;
    if (now == -side) crossings.push_back(latest);
    side = now;
  }
  return crossings;
}

// A few chips of a code can have a strong tone, but their cycles differ by a whole chip.
bool KeepsTime(const std::vector<double>& crossings, double period_rows) {
  constexpr double kMaxError = 0.17;  // In periods.
  // The first and the last may be the lamp's own edges.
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

Tone StrongestTone(const std::vector<float>& swing, double row_rate) {
  constexpr int kPadding = 8;
  constexpr int kHarmonics =
      2;  // A lamp that clips has thin dark bands, and so a strong second one.
  constexpr double kMainLobe = 1.5;  // Of a Hann window, in cycles over its length.
  const int rows = static_cast<int>(swing.size());
  const int length = cv::getOptimalDFTSize(kPadding * rows);
  cv::Mat1f windowed(1, length, 0.0F);
  for (int y = 0; y < rows; ++y)
    windowed(y) =
        swing[y] * static_cast<float>(std::pow(std::sin(std::numbers::pi * (y + 0.5) / rows), 2));
  cv::Mat2f spectrum;
  cv::dft(windowed, spectrum, cv::DFT_COMPLEX_OUTPUT);
  const auto power = [&](int bin) { return spectrum(bin).dot(spectrum(bin)); };

  const int lowest = std::max(1, cvRound(length * kLowestHz / row_rate));
  const int highest = cvRound(length / kShortestPeriodRows);
  int peak = lowest;
  for (int bin = lowest; bin <= highest; ++bin) peak = power(bin) > power(peak) ? bin : peak;
  double total = 0;
  double near = 0;
  for (int bin = lowest; bin <= highest; ++bin) {
    total += power(bin);
    const int harmonic = std::clamp(cvRound(1.0 * bin / peak), 1, kHarmonics);
    if (std::abs(bin - harmonic * peak) <= kMainLobe * length / rows) near += power(bin);
  }
  const double bend = 2 * power(peak) - power(peak - 1) - power(peak + 1);
  if (!(bend > 0) || peak == lowest) return {};
  const double offset = std::clamp((power(peak + 1) - power(peak - 1)) / (2 * bend), -0.5, 0.5);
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
  stripes.modulation = SwingOf(stripes.profile, row_rate);

  // A round lamp's ends fall away, which is no stripe.
  const cv::Range body(whole.height / 8, whole.height - whole.height / 8);
  const cv::Mat left_swing = cv::Mat(SwingOf(left, row_rate), true).rowRange(body);
  const cv::Mat right_swing = cv::Mat(SwingOf(right, row_rate), true).rowRange(body);
  const double deviation =
      cv::norm(cv::Mat(stripes.modulation).rowRange(body)) / std::sqrt(body.size());
  const double agreement =
      left_swing.dot(right_swing) / (cv::norm(left_swing) * cv::norm(right_swing));
  const std::vector<double> crossings = CrossingsOf(stripes.modulation, deviation);
  if (deviation < kStrongSwing) {
    const bool banded = deviation >= kFaintSwing && agreement >= kMinFaintAgreement &&
                        crossings.size() >= kMinFaintCrossings;
    if (banded) stripes.pattern = Pattern::kFaint;
    if (!banded && deviation >= kStrongSwing / 2) stripes.pattern = Pattern::kTextured;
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
  const Tone tone = StrongestTone(SwingOf(RowMeans(levels(tall)), row_rate), row_rate);
  stripes.period_rows = tone.period_rows;
  stripes.pattern = tone.purity >= kMinPurity && KeepsTime(crossings, tone.period_rows)
                        ? Pattern::kTone
                        : Pattern::kCode;
  return stripes;
}

}  // namespace eyelid::addons
