#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "vision/train/example.h"
#include "vision/train/training_config.h"

namespace eyelid::vision {

inline constexpr int kBatchSize = 16;

// Pictures for one step of training.
struct Batch {
  std::vector<Activations> inputs;
  std::vector<Targets> targets;
};

// Draws from the examples that may be trained on, pastes subjects in and varies the light.
class BatchSampler {
 public:
  // The examples, of which there must be one, and `random` must outlive it.
  BatchSampler(std::span<const Example> examples, Augmentation variety, Random& random);

  Batch Draw();

 private:
  struct Pool {
    void Add(const Example& example);
    const Example& Draw(double mistake_share, Random& random) const;

    std::vector<const Example*> all;
    std::vector<const Example*> mistakes;
  };

  void VaryFrame(const Example& example, View& view, Targets& targets);
  void VaryPicture(View& view, Targets& targets);
  void PasteSubjects(int most, double crop_share, View& view, Targets& targets);

  Augmentation variety_;
  Random& random_;
  Pool occupied_;
  Pool empty_;
  std::vector<const Example*> with_others_;
  std::vector<CellMask> taught_quiet_;  // For each example of video that has such places.
};

}  // namespace eyelid::vision
