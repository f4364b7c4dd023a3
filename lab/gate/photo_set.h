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

// A photograph with boxes labelled by people. The published experiments look for animals in a set
// of unrelated ones.
struct Photo {
  std::string name;
  video::Frame frame;
  std::vector<vision::Detection> boxes;
  vision::Example example;
};
using Photos = std::vector<const Photo*>;

class PhotoSet : public vision::Teacher {
 public:
  // The folder must hold images/ and instances.json, in COCO's format. Throws, saying what to fix.
  explicit PhotoSet(const std::filesystem::path& folder);

  [[nodiscard]] std::string name() const override { return "the human labels"; }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return wanted().labels(); }
  [[nodiscard]] bool uses_pixels() const override { return false; }
  // Any number of threads may call this at once.
  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    return photos_.at(std::string(input.source)).boxes;
  }

  [[nodiscard]] const vision::LabelFilter& wanted() const { return wanted_.value(); }
  [[nodiscard]] Photos Shuffled(Random& random) const;

 private:
  std::optional<vision::LabelFilter> wanted_;
  std::map<std::string, Photo> photos_;
};

// Orders the photos in alternating runs of occupied and empty ones, as if from a camera.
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
  pipeline::LearnerStats stats;  // The learner's totals up to the end of this phase.
};
// Feeds the photos to a camera and a hub that use the published method. Each phase takes its share
// of the photos.
std::vector<PhaseOutcome> RunPhases(PhotoSet& set, const Photos& photos,
                                    std::span<const std::pair<Phase, double>> phases,
                                    const PublishedOptions& options, uint64_t seed);

}  // namespace eyelid::lab
