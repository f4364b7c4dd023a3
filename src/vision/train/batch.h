#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "vision/train/example.h"
#include "vision/train/training_config.h"

namespace eyelid::vision {

inline constexpr int kBatchSize = 16;

// The inputs and targets for one step of training.
struct Batch {
  std::vector<Activations> inputs;
  std::vector<Targets> targets;
};

// Draws from the examples that may be trained on, pastes subjects in and varies the light.
class BatchSampler {
 public:
  // There must be at least one example. The examples and `random` must outlive the sampler.
  BatchSampler(std::span<const Example> examples, Augmentation augmentation, Random& random);

  Batch Draw();

 private:
  struct Pool {
    void Add(const Example& example);
    const Example& Draw(double mistake_share, Random& random) const;

    std::vector<const Example*> all;
    std::vector<const Example*> mistakes;
  };

  void AugmentFrame(const Example& example, View& view, Targets& targets);
  void AugmentPicture(View& view, Targets& targets);
  void PasteSubjects(int max_pastes, double crop_share, View& view, Targets& targets);

  Augmentation augmentation_;
  Random& random_;
  Pool occupied_;
  Pool empty_;
  std::vector<const Example*> with_others_;
  // The hard negative cells of each video example that has any.
  std::vector<CellMask> hard_negatives_;
};

}  // namespace eyelid::vision
