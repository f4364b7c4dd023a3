#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace eyelid::addons {

// One tag's level at each receiver, in dBm. Receivers past the end do not hear it.
using RssiLevels = std::vector<float>;

bool IsHeard(const RssiLevels& levels);

inline double Sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

struct RadioExample {
  RssiLevels levels;
  double seen = 0;  // The share of frames that held a subject, once a camera woken then could see.
  double weight = 1;
};

// How likely one tag's wearer is to be in view: a logistic regression, with a straight line for
// each receiver and bends in it. Those let it learn a blind zone close to the camera.
struct PresenceModel {
  static constexpr size_t kKnots = 9;
  struct Term {
    double centre_dbm = 0;
    double slope = 0;
    std::array<double, kKnots> bends{};
  };

  // There must be an example.
  static PresenceModel Fit(std::span<const RadioExample> examples);

  // The log of how much the levels raise the odds.
  [[nodiscard]] double Score(const RssiLevels& levels) const;
  [[nodiscard]] double Probability(const RssiLevels& levels) const;
  // One step of gradient descent.
  void Update(const RadioExample& example);

  double usual_log_odds = 0;
  double others = 0;  // The chance that someone else is in view.
  double bias = 0;
  std::vector<Term> terms;  // For each receiver.
};

}  // namespace eyelid::addons
