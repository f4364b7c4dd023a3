#pragma once

#include <deque>
#include <optional>

#include "addons/radio/presence_model.h"
#include "base/random.h"
#include "base/time.h"

namespace eyelid::addons {

// The scores at which a camera wakes and sleeps. At the wake score, the odds of a subject are 0.6
// times the usual odds.
inline constexpr double kWakeScore = -0.5;
inline constexpr double kSleepScore = -1.5;
// Radio scores are capped at this, so that what the camera sees can always overrule them.
inline constexpr double kMaxScore = 4;

// Everything that has been learned about one tag. It is stored between runs.
struct TagState {
  // A uniform random sample of all the examples that were offered.
  struct Reservoir {
    std::vector<RadioExample> examples;
    int64_t offered = 0;
  };

  std::optional<PresenceModel> model;
  bool trusted = false;
  // The examples with and without a subject in view. They are kept only until the tag is trusted.
  Reservoir occupied;
  Reservoir empty;
  // The log of the odds that the model predicts visits, as opposed to guessing.
  double log_likelihood_ratio = 0;
  // The number of visits during which the tag was heard since there was a model, and how many of
  // them the model predicted.
  int64_t visits = 0;
  int64_t predicted = 0;
  // Levels from recent visits, at which the camera must go on waking.
  std::deque<RssiLevels> recent_visit_levels;
};

// Learns what one tag's levels mean. A presence model is trusted only once it has predicted visits
// that it was not trained on.
class TagLearner {
 public:
  explicit TagLearner(TagState state = {});

  void Observe(Time now, const RadioExample& example);
  // Returns whether the model would have woken the camera for at least half of the current visit's
  // examples in which the tag was heard.
  [[nodiscard]] bool PredictedVisit() const;
  // `explained_by_other_tag` is true if a trusted tag predicted the visit, in which case a miss is
  // not held against this tag.
  void EndVisit(bool explained_by_other_tag);
  // Trusts a model fitted to the examples so far, without testing it.
  void Trust();

  // Until the model is trusted, any level that is heard gets the maximum score. A tag that is not
  // heard never wakes a camera.
  [[nodiscard]] double Score(const RssiLevels& levels) const;
  // Returns the model's probability above which the camera wakes. There must be a model.
  [[nodiscard]] double WakeProbability() const;
  [[nodiscard]] const TagState& state() const { return state_; }

 private:
  void AddToReservoir(const RadioExample& example);
  void Refit();
  void UpdateScoreOffset();
  void UpdateLikelihoodRatio(bool predicted);

  TagState state_;
  Random random_{0};
  double score_offset_ = 0;  // The offset that is added to the model's score.
  Time last_offset_update_{};
  Time last_visit_sample_{};
  // Counts of the current visit's examples: those in which the tag was heard, and those of them
  // that would have woken the camera.
  int heard_examples_ = 0;
  int waking_examples_ = 0;
};

}  // namespace eyelid::addons
