#pragma once

#include <deque>
#include <optional>

#include "core/random.h"
#include "core/time.h"
#include "radio/curve.h"

namespace eyelid {

// Scores at which a camera wakes and sleeps. The first is where odds are 0.6 times the usual.
inline constexpr double kWakeScore = -0.5;
inline constexpr double kSleepScore = -1.5;
// No signal is surer than this, so that what the camera sees can always overrule it.
inline constexpr double kSurestScore = 4;

// All that has been learned of one tag. It is stored.
struct TagLesson {
  // A fair sample of all that were offered.
  struct Pool {
    std::vector<RadioExample> examples;
    int64_t offered = 0;
  };

  std::optional<Curve> curve;
  bool trusted = false;
  // Until it is trusted.
  Pool occupied;
  Pool empty;
  double evidence = 0;  // The log of the odds that the curve foretells visits, against chance.
  // Visits during which the tag was heard, since there was a curve.
  int64_t visits = 0;
  int64_t foretold = 0;
  std::deque<Levels> remembered;  // From recent visits, for which it must go on waking.
};

// Learns what one tag's levels mean. A curve is trusted only once it has foretold visits that it
// had not learned from.
class Pupil {
 public:
  explicit Pupil(TagLesson lesson = {});

  void Observe(Time now, const RadioExample& example);
  // Since the visit began.
  [[nodiscard]] bool Foretold() const;
  // It is `anothers` if a trusted tag foretold it.
  void EndVisit(bool anothers);
  // Trusts what it has, with no test.
  void Graduate();

  // Until it is trusted, to be heard is enough. A tag that is not heard never wakes a camera.
  [[nodiscard]] double Score(const Levels& levels) const;
  // The curve's chance above which it wakes the camera. There must be a curve.
  [[nodiscard]] double WakeChance() const;
  [[nodiscard]] const TagLesson& lesson() const { return lesson_; }

 private:
  void Keep(const RadioExample& example);
  void Refit();
  void Recall();
  void WeighEvidence(bool foretold);

  TagLesson lesson_;
  Random random_{0};
  double lift_ = 0;  // Added to the curve's score.
  Time recalled_{};
  Time remembered_{};
  // Of the present visit's examples.
  int heard_ = 0;
  int woken_ = 0;
};

}  // namespace eyelid
