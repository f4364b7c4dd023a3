#include "learn/learner.h"

#include "learn/phased_learner.h"
#include "learn/picture_learner.h"
#include "learn/video_learner.h"

namespace eyelid {

std::unique_ptr<Learner> MakeLearner(const LearnerOptions& options, Memory memory) {
  if (options.published) return std::make_unique<PhasedLearner>(*options.published, options.seed);
  if (options.medium == Medium::kVideo)
    return std::make_unique<VideoLearner>(options, std::move(memory));
  return std::make_unique<PictureLearner>(options, std::move(memory));
}

}  // namespace eyelid
