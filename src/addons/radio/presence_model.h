#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace eyelid::addons {

// One tag's level at each receiver, in dBm. Receivers past the end of the vector do not hear it.
using RssiLevels = std::vector<float>;

bool IsHeard(const RssiLevels& levels);

inline double Sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

struct RadioExample {
  RssiLevels levels;
  // The share of frames that held a subject, one wake latency after the levels were measured.
  double seen = 0;
  double weight = 1;
};

// Predicts whether one tag's wearer is in view. It is a logistic regression with a piecewise-linear
// term for each receiver, whose bends let it learn a blind zone close to the camera.
struct PresenceModel {
  static constexpr size_t kKnots = 9;
  struct Term {
    double centre_dbm = 0;
    double slope = 0;
    std::array<double, kKnots> bends{};
  };

  // `examples` must not be empty.
  static PresenceModel Fit(std::span<const RadioExample> examples);

  // Returns the log of the factor by which the levels raise the odds.
  [[nodiscard]] double Score(const RssiLevels& levels) const;
  [[nodiscard]] double Probability(const RssiLevels& levels) const;
  // Takes one step of gradient descent on the example.
  void Update(const RadioExample& example);

  double usual_log_odds = 0;
  double others = 0;  // The probability that someone else is in view.
  double bias = 0;
  std::vector<Term> terms;  // One term for each receiver.
};

}  // namespace eyelid::addons
