#include "eval/photo_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "eval/rig.h"
#include "learn/augment.h"
#include "media/video_reader.h"
#include "scan/inputs.h"
#include "teacher/recorded_teacher.h"

namespace eyelid {
namespace {

constexpr size_t kOccupiedRun = 10;
// Each takes 0.2 MB, and so does each copy in a buffer without a bound.
constexpr size_t kMostPhotos = 20'000;
constexpr int64_t kLeastOfEachSort = 50;
constexpr int kLongestSidePx = 320;  // More than the gate takes in.

}  // namespace

PhotoSet::PhotoSet(const std::filesystem::path& folder) {
  const Inputs inputs = FindInputs({folder / "images"});
  const std::unique_ptr<Teacher> labeller =
      LoadRecordedTeacher(folder / "instances.json", {.root = inputs.root});
  if (inputs.files.size() > kMostPhotos) {
    throw std::invalid_argument(fmt::format("{} has {} pictures; the limit is {}",
                                            inputs.root.string(), inputs.files.size(),
                                            kMostPhotos));
  }
  const Wanted& animals = wanted_.emplace(labeller->labels(), std::vector<std::string>{"animal"},
                                          std::nullopt, "the study");
  int64_t occupied = 0;
  for (const Input& input : inputs.files) {
    try {
      const std::optional<Frame> frame = VideoReader(inputs.PathOf(input)).Next();
      if (!frame) throw std::runtime_error("it does not decode");
      Photo photo{.name = input.name,
                  .frame = MakeFrame(ToImage(*frame, kLongestSidePx)),
                  .boxes = labeller->Detect({.source = input.name})};
      const auto view = std::make_shared<View>();
      Scaler().Scale(photo.frame, view->thumbnail);
      DropBackground(*view);
      std::vector<Finding> findings;
      findings.reserve(photo.boxes.size());
      for (const Detection& box : photo.boxes) findings.push_back(animals.Judge(box));
      photo.example = Example::OfPicture(view, findings);
      occupied += photo.example.occupied() ? 1 : 0;
      photos_.emplace(input.name, std::move(photo));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}: {}", inputs.PathOf(input).string(), error.what()));
    }
  }
  if (std::min(occupied, std::ssize(photos_) - occupied) < kLeastOfEachSort) {
    throw std::invalid_argument(
        fmt::format("{} needs at least {} pictures with an animal, and as many without",
                    folder.string(), kLeastOfEachSort));
  }
}

Photos PhotoSet::Shuffled(Random& random) const {
  Photos photos;
  for (const auto& [name, photo] : photos_) photos.push_back(&photo);
  random.Shuffle(photos);
  return photos;
}

Photos InRuns(const Photos& photos) {
  Photos occupied;
  Photos empty;
  for (const Photo* photo : photos) (photo->example.occupied() ? occupied : empty).push_back(photo);
  const size_t runs = std::max<size_t>(1, occupied.size() / kOccupiedRun);
  Photos ordered;
  for (size_t run = 0; run < runs; ++run) {
    for (const Photos* sort : {&occupied, &empty}) {
      for (size_t i = run * sort->size() / runs; i < (run + 1) * sort->size() / runs; ++i)
        ordered.push_back((*sort)[i]);
    }
  }
  return ordered;
}

PhotoScores ScorePhotos(const Photos& photos,
                        const std::function<CellScores(const Activations&)>& gate) {
  PhotoScores scores;
  Activations input = BlankInput();
  for (const Photo* photo : photos) {
    EncodeInput(*photo->example.view, input);
    (photo->example.occupied() ? scores.occupied : scores.empty)
        .push_back({.score = std::ranges::max(gate(input))});
  }
  return scores;
}

PhotoScores ScorePhotos(const Photos& photos, const GateWeights& weights) {
  Network network(weights);
  return ScorePhotos(photos, [&](const Activations& input) { return network.Score(input); });
}

std::vector<PhaseOutcome> RunPhases(PhotoSet& set, const Photos& photos,
                                    std::span<const std::pair<Phase, double>> phases,
                                    const PublishedOptions& options, uint64_t seed) {
  CameraOptions camera{.gate = GateMode::kPublished,
                       .medium = Medium::kPictures,
                       .skip_pictures = true,
                       .phases = {.plan = {}}};
  for (const auto& [phase, share] : phases) {
    camera.phases.plan.push_back(
        {phase,
         std::max<int64_t>(2, static_cast<int64_t>(share * static_cast<double>(photos.size())))});
  }
  Rig rig(set, set.wanted(), camera, MakeLearner({.published = options, .seed = seed}));
  std::vector<PhaseOutcome> outcomes;
  int64_t number = 0;
  for (const PhaseOptions::Stretch& stretch : camera.phases.plan) {
    for (const int64_t end = number + stretch.frames; number < end; ++number) {
      const Photo& photo = *photos[number % photos.size()];
      rig.camera().LookAtStill({.source = photo.name, .number = number}, photo.frame);
      rig.Settle();
    }
    outcomes.push_back({rig.learner().gate().value().weights, rig.learner().record()});
  }
  return outcomes;
}

}  // namespace eyelid
