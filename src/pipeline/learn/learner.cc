#include "pipeline/learn/learner.h"

#include "pipeline/learn/picture_learner.h"
#include "pipeline/learn/video_learner.h"

namespace eyelid::pipeline {

std::unique_ptr<Learner> MakeLearner(const LearnerOptions& options, LearnerState state) {
  if (options.medium == vision::Medium::kVideo)
    return std::make_unique<VideoLearner>(options, std::move(state));
  return std::make_unique<PictureLearner>(options, std::move(state));
}

}  // namespace eyelid::pipeline
