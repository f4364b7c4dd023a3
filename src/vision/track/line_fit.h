#pragma once

#include <algorithm>
#include <cmath>

namespace eyelid::vision {

// Ordinary least squares, updated by Welford's method. It needs three points, at two times or more.
class LineFit {
 public:
  void Add(double time, double value) {
    ++count_;
    const double time_delta = time - mean_time_;
    const double value_delta = value - mean_value_;
    mean_time_ += time_delta / count_;
    mean_value_ += value_delta / count_;
    time_squares_ += time_delta * (time - mean_time_);
    value_squares_ += value_delta * (value - mean_value_);
    products_ += time_delta * (value - mean_value_);
  }

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] double mean() const { return mean_value_; }
  [[nodiscard]] double Slope() const { return products_ / time_squares_; }
  [[nodiscard]] double At(double time) const { return mean_value_ + Slope() * (time - mean_time_); }
  // The standard deviation of the points about the line.
  [[nodiscard]] double ResidualStdDev() const {
    return std::sqrt(std::max(0.0, value_squares_ - Slope() * products_) / (count_ - 2));
  }
  [[nodiscard]] double SlopeError() const { return ResidualStdDev() / std::sqrt(time_squares_); }
  // The standard error of predicting one more point.
  [[nodiscard]] double ErrorAt(double time) const {
    return ResidualStdDev() *
           std::sqrt(1 + 1 / count_ + std::pow(time - mean_time_, 2) / time_squares_);
  }

 private:
  double count_ = 0;
  double mean_time_ = 0;
  double mean_value_ = 0;
  double time_squares_ = 0;
  double value_squares_ = 0;
  double products_ = 0;
};

}  // namespace eyelid::vision
