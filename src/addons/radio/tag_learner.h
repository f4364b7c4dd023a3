#pragma once

#include <deque>
#include <optional>

#include "addons/radio/presence_model.h"
#include "base/random.h"
#include "base/time.h"

namespace eyelid::addons {

// Scores at which a camera wakes and sleeps. The first is where odds are 0.6 times the usual.
inline constexpr double kWakeScore = -0.5;
inline constexpr double kSleepScore = -1.5;
// No signal is surer than this, so that what the camera sees can always overrule it.
inline constexpr double kMaxScore = 4;

// All that has been learned of one tag. It is stored.
struct TagState {
  // A fair sample of all that were offered.
  struct Reservoir {
    std::vector<RadioExample> examples;
    int64_t offered = 0;
  };

  std::optional<PresenceModel> model;
  bool trusted = false;
  // Until it is trusted.
  Reservoir occupied;
  Reservoir empty;
  double log_likelihood_ratio =
      0;  // The log of the odds that the curve foretells visits, against chance.
  // Visits during which the tag was heard, since there was a curve.
  int64_t visits = 0;
  int64_t predicted = 0;
  std::deque<RssiLevels>
      recent_visit_levels;  // From recent visits, for which it must go on waking.
};

// Learns what one tag's levels mean. A curve is trusted only once it has foretold visits that it
// had not learned from.
class TagLearner {
 public:
  explicit TagLearner(TagState lesson = {});

  void Observe(Time now, const RadioExample& example);
  // Since the visit began.
  [[nodiscard]] bool PredictedVisit() const;
  // It is `anothers` if a trusted tag foretold it.
  void EndVisit(bool anothers);
  // Trusts what it has, with no test.
  void Trust();

  // Until it is trusted, to be heard is enough. A tag that is not heard never wakes a camera.
  [[nodiscard]] double Score(const RssiLevels& levels) const;
  // The curve's chance above which it wakes the camera. There must be a curve.
  [[nodiscard]] double WakeProbability() const;
  [[nodiscard]] const TagState& state() const { return lesson_; }

 private:
  void Keep(const RadioExample& example);
  void Refit();
  void Recall();
  void WeighEvidence(bool foretold);

  TagState lesson_;
  Random random_{0};
  double lift_ = 0;  // Added to the curve's score.
  Time recalled_{};
  Time remembered_{};
  // Of the present visit's examples.
  int heard_ = 0;
  int woken_ = 0;
};

}  // namespace eyelid::addons
