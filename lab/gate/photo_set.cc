#include "lab/gate/photo_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lab/gate/local_pipeline.h"
#include "run/scan/inputs.h"
#include "video/media/video_reader.h"
#include "vision/detect/recorded_teacher.h"
#include "vision/train/augment.h"

namespace eyelid::lab {
namespace {

constexpr size_t kOccupiedRun = 10;
// Each photo takes 0.2 MB, and so does each copy of it in an unbounded buffer.
constexpr size_t kMaxPhotos = 20'000;
constexpr int64_t kMinPerClass = 50;
constexpr int kMaxPhotoSidePx = 320;  // This is larger than the gate's input.

}  // namespace

PhotoSet::PhotoSet(const std::filesystem::path& folder) {
  const run::Inputs inputs = run::FindInputs({folder / "images"});
  const std::unique_ptr<vision::Teacher> labeller =
      vision::LoadRecordedTeacher(folder / "instances.json", {.root = inputs.root});
  if (inputs.files.size() > kMaxPhotos) {
    throw std::invalid_argument(fmt::format("{} has {} pictures; the limit is {}",
                                            inputs.root.string(), inputs.files.size(), kMaxPhotos));
  }
  const vision::LabelFilter& animals = wanted_.emplace(
      labeller->labels(), std::vector<std::string>{"animal"}, std::nullopt, "the study");
  int64_t occupied = 0;
  for (const run::Input& input : inputs.files) {
    try {
      const std::optional<video::Frame> frame = video::VideoReader(inputs.PathOf(input)).Next();
      if (!frame) throw std::runtime_error("it does not decode");
      Photo photo{.name = input.name,
                  .frame = video::MakeFrame(video::ToImage(*frame, kMaxPhotoSidePx)),
                  .boxes = labeller->Detect({.source = input.name})};
      const auto view = std::make_shared<vision::View>();
      video::Scaler().Scale(photo.frame, view->thumbnail);
      vision::DropBackground(*view);
      std::vector<vision::Finding> findings;
      findings.reserve(photo.boxes.size());
      for (const vision::Detection& box : photo.boxes) findings.push_back(animals.Apply(box));
      photo.example = vision::Example::OfPicture(view, findings);
      occupied += photo.example.occupied() ? 1 : 0;
      photos_.emplace(input.name, std::move(photo));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}: {}", inputs.PathOf(input).string(), error.what()));
    }
  }
  if (std::min(occupied, std::ssize(photos_) - occupied) < kMinPerClass) {
    throw std::invalid_argument(
        fmt::format("{} needs at least {} pictures with an animal, and as many without",
                    folder.string(), kMinPerClass));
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
    for (const Photos* group : {&occupied, &empty}) {
      for (size_t i = run * group->size() / runs; i < (run + 1) * group->size() / runs; ++i)
        ordered.push_back((*group)[i]);
    }
  }
  return ordered;
}

PhotoScores ScorePhotos(const Photos& photos,
                        const std::function<vision::CellScores(const vision::Activations&)>& gate) {
  PhotoScores scores;
  vision::Activations input = vision::BlankInput();
  for (const Photo* photo : photos) {
    vision::EncodeInput(*photo->example.view, input);
    (photo->example.occupied() ? scores.occupied : scores.empty)
        .push_back({.score = std::ranges::max(gate(input))});
  }
  return scores;
}

PhotoScores ScorePhotos(const Photos& photos, const vision::GateWeights& weights) {
  vision::Network network(weights);
  return ScorePhotos(photos,
                     [&](const vision::Activations& input) { return network.Score(input); });
}

std::vector<PhaseOutcome> RunPhases(PhotoSet& set, const Photos& photos,
                                    std::span<const std::pair<Phase, double>> phases,
                                    const PublishedOptions& options, uint64_t seed) {
  PhaseOptions schedule{.plan = {}};
  for (const auto& [phase, share] : phases) {
    schedule.plan.push_back(
        {phase,
         std::max<int64_t>(2, static_cast<int64_t>(share * static_cast<double>(photos.size())))});
  }
  LocalPipeline local(
      set, set.wanted(),
      {.medium = vision::Medium::kPictures, .skip_pictures = true, .network_only = true},
      MakePublishedMethod(schedule, options, seed));
  std::vector<PhaseOutcome> outcomes;
  int64_t number = 0;
  for (const PhaseOptions::Step& step : schedule.plan) {
    for (const int64_t end = number + step.frames; number < end; ++number) {
      const Photo& photo = *photos[number % photos.size()];
      local.camera().ProcessPicture({.source = photo.name, .number = number}, photo.frame);
      local.Drain();
    }
    outcomes.push_back({local.learner().gate().value().weights, local.learner().stats()});
  }
  return outcomes;
}

}  // namespace eyelid::lab
