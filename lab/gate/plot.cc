#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "lab/gate/study.h"

namespace eyelid::lab {
namespace {

// The layout of the drawing, in SVG units.
constexpr double kWidth = 600;
constexpr double kLeft = 64;
constexpr double kRight = 580;
constexpr double kTop = 14;
constexpr double kBottom = 290;
constexpr double kLegendTop = 348;
constexpr double kLegendRow = 18;

// Okabe and Ito's palette, whose colours colour-blind readers can tell apart.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000"};
constexpr size_t kMaxMarkedPoints = 24;
constexpr double kTicksWanted = 5;

// Maps values to positions in the drawing. The ends of the axis are round numbers.
class Axis {
 public:
  Axis(const std::vector<double>& values, bool logarithmic, double from, double to)
      : logarithmic_(logarithmic), from_(from), to_(to) {
    if (!values.empty()) {
      low_ = Scaled(std::ranges::min(values));
      high_ = Scaled(std::ranges::max(values));
    }
    if (low_ == high_) {
      const double room = low_ == 0 ? 1 : std::abs(low_) / 10;
      low_ -= room;
      high_ += room;
    }
    const double rough = (high_ - low_) / kTicksWanted;
    step_ = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {2.0, 2.5, 2.0}) step_ *= step_ < rough ? factor : 1;
    if (logarithmic) step_ = 1;
    low_ = step_ * std::floor(low_ / step_);
    high_ = step_ * std::ceil(high_ / step_);
  }

  [[nodiscard]] double Place(double value) const {
    return std::lerp(from_, to_, (Scaled(value) - low_) / (high_ - low_));
  }
  [[nodiscard]] std::vector<double> Ticks() const {
    std::vector<double> ticks;
    for (int64_t i = std::lround(low_ / step_); i <= std::lround(high_ / step_); ++i) {
      const double tick = static_cast<double>(i) * step_;
      ticks.push_back(logarithmic_ ? std::pow(10, tick) : tick);
    }
    return ticks;
  }

 private:
  [[nodiscard]] double Scaled(double value) const {
    return logarithmic_ ? std::log10(std::max(value, 1.0)) : value;
  }

  bool logarithmic_;
  double from_;
  double to_;
  double low_ = 0;
  double high_ = 1;
  double step_ = 1;
};

std::string Text(double x, double y, std::string_view anchor, std::string_view words) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     Escaped(words));
}

std::string DrawSeries(const Plot::Series& series, const char* colour, const Axis& x,
                       const Axis& y) {
  std::string line;
  std::string marks;
  for (const Plot::Point& point : series.points) {
    if (!std::isfinite(point.x + point.y)) continue;
    line += fmt::format("{:.1f},{:.1f} ", x.Place(point.x), y.Place(point.y));
    if (series.points.size() > kMaxMarkedPoints) continue;
    marks += fmt::format(
        R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="3.5"/><path d="M{0:.1f} {2:.1f}V{3:.1f}"/>)",
        x.Place(point.x), y.Place(point.y), y.Place(point.low), y.Place(point.high));
  }
  return fmt::format(
      R"(<g fill="{0}" stroke="{0}"><polyline fill="none" stroke-width="1.8" points="{1}"/>{2}</g>)",
      colour, line, marks);
}

}  // namespace

std::string ToSvg(const Plot& plot) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Plot::Series& series : plot.series) {
    for (const Plot::Point& point : series.points) {
      if (!std::isfinite(point.x + point.y)) continue;
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.low, point.high});
    }
  }
  const Axis x(xs, plot.log_x, kLeft, kRight);
  const Axis y(ys, false, kBottom, kTop);
  const size_t legend_rows = (plot.series.size() + 1) / 2;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" font-family="sans-serif" font-size="13" role="img">)"
      R"(<title>{2} against {3}</title><rect width="100%" height="100%" fill="#fff"/>)",
      kWidth, kLegendTop + kLegendRow * static_cast<double>(legend_rows), Escaped(plot.y_label),
      Escaped(plot.x_label));
  for (const double tick : x.Ticks()) {
    svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#ddd"/>)", x.Place(tick), kTop, kBottom);
    svg += Text(x.Place(tick), kBottom + 17, "middle", fmt::format("{:.6g}", tick));
  }
  for (const double tick : y.Ticks()) {
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#ddd"/>)", kLeft, y.Place(tick), kRight);
    svg += Text(kLeft - 7, y.Place(tick) + 4, "end", fmt::format("{:.6g}", tick));
  }
  svg += Text((kLeft + kRight) / 2, kBottom + 36, "middle", plot.x_label);
  svg += R"svg(<g transform="rotate(-90)">)svg" +
         Text(-(kTop + kBottom) / 2, 15, "middle", plot.y_label) + "</g>";
  for (size_t i = 0; i < plot.series.size(); ++i) {
    const char* colour = kColours[i % kColours.size()];
    const size_t row = i / 2;
    const double left = i % 2 == 0 ? kLeft : (kLeft + kRight) / 2;
    const double top = kLegendTop + kLegendRow * static_cast<double>(row);
    svg += DrawSeries(plot.series[i], colour, x, y);
    svg += fmt::format(R"(<circle cx="{}" cy="{}" r="4.5" fill="{}"/>)", left, top - 4, colour);
    svg += Text(left + 10, top, "start", plot.series[i].name);
  }
  return svg + "</svg>\n";
}

}  // namespace eyelid::lab
