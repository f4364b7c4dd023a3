#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>

#include "base/random.h"
#include "lab/gate/published_method.h"
#include "video/media/frame.h"
#include "vision/detect/teacher.h"
#include "vision/train/validation.h"

namespace eyelid::lab {

// Unrelated photographs with their human boxes, in which the published experiments look for
// animals.
struct Photo {
  std::string name;
  video::Frame frame;
  std::vector<vision::Detection> boxes;
  vision::Example example;
};
using Photos = std::vector<const Photo*>;

class PhotoSet : public vision::Teacher {
 public:
  // The folder holds images/ and instances.json, in COCO's form. Throws, saying what to fix.
  explicit PhotoSet(const std::filesystem::path& folder);

  [[nodiscard]] std::string name() const override { return "the human labels"; }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return wanted().labels(); }
  [[nodiscard]] bool uses_pixels() const override { return false; }
  // Any number of threads may ask at once.
  std::vector<vision::Detection> Detect(const vision::TeacherInput& query) override {
    return photos_.at(std::string(query.source)).boxes;
  }

  [[nodiscard]] const vision::LabelFilter& wanted() const { return wanted_.value(); }
  [[nodiscard]] Photos Shuffled(Random& random) const;

 private:
  std::optional<vision::LabelFilter> wanted_;
  std::map<std::string, Photo> photos_;
};

// Occupied and empty ones in alternating runs, as if from a camera.
Photos InRuns(const Photos& photos);

struct PhotoScores {
  std::vector<vision::WeightedScore> occupied;
  std::vector<vision::WeightedScore> empty;

  [[nodiscard]] double Auc() const { return vision::AreaUnderCurve(occupied, empty); }
};
PhotoScores ScorePhotos(const Photos& photos,
                        const std::function<vision::CellScores(const vision::Activations&)>& gate);
PhotoScores ScorePhotos(const Photos& photos, const vision::GateWeights& weights);

struct PhaseOutcome {
  vision::GateWeights gate;
  pipeline::LearnerStats record;  // So far.
};
// Shows the photos to a camera and a hub that follow the published method. Each phase takes its
// share of them.
std::vector<PhaseOutcome> RunPhases(PhotoSet& set, const Photos& photos,
                                    std::span<const std::pair<Phase, double>> phases,
                                    const PublishedOptions& options, uint64_t seed);

}  // namespace eyelid::lab
