#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>

#include "core/random.h"
#include "learn/exam.h"
#include "learn/learner.h"
#include "media/frame.h"
#include "teacher/teacher.h"

namespace eyelid {

// Unrelated photographs with their human boxes, in which the published experiments look for
// animals.
struct Photo {
  std::string name;
  Frame frame;
  std::vector<Detection> boxes;
  Example example;
};
using Photos = std::vector<const Photo*>;

class PhotoSet : public Teacher {
 public:
  // The folder holds images/ and instances.json, in COCO's form. Throws, saying what to fix.
  explicit PhotoSet(const std::filesystem::path& folder);

  [[nodiscard]] std::string name() const override { return "the human labels"; }
  [[nodiscard]] std::vector<Label> labels() const override { return wanted().labels(); }
  [[nodiscard]] bool sees() const override { return false; }
  // Any number of threads may ask at once.
  std::vector<Detection> Detect(const Query& query) override {
    return photos_.at(std::string(query.source)).boxes;
  }

  [[nodiscard]] const Wanted& wanted() const { return wanted_.value(); }
  [[nodiscard]] Photos Shuffled(Random& random) const;

 private:
  std::optional<Wanted> wanted_;
  std::map<std::string, Photo> photos_;
};

// Occupied and empty ones in alternating runs, as if from a camera.
Photos InRuns(const Photos& photos);

struct PhotoScores {
  std::vector<Scored> occupied;
  std::vector<Scored> empty;

  [[nodiscard]] double Auc() const { return AreaUnderCurve(occupied, empty); }
};
PhotoScores ScorePhotos(const Photos& photos,
                        const std::function<CellScores(const Activations&)>& gate);
PhotoScores ScorePhotos(const Photos& photos, const GateWeights& weights);

struct PhaseOutcome {
  GateWeights gate;
  LearnerRecord record;  // So far.
};
// Shows the photos to a camera and a hub that follow the published method. Each phase takes its
// share of them.
std::vector<PhaseOutcome> RunPhases(PhotoSet& set, const Photos& photos,
                                    std::span<const std::pair<Phase, double>> phases,
                                    const PublishedOptions& options, uint64_t seed);

}  // namespace eyelid
