#include "learn/batch.h"

#include "gate/input.h"
#include "learn/augment.h"
#include "learn/paste.h"

namespace eyelid {
namespace {

constexpr int kBatchSize = 16;
constexpr double kOccupiedShare = 0.35;
constexpr double kMistakeShare = 0.4;  // Of draws, from the examples that the gate gets wrong.
constexpr double kStaleBackgroundShare = 0.25;
constexpr double kRelitShare = 0.4;
constexpr double kShakenShare = 0.25;
constexpr double kNoisyShare = 0.3;
constexpr double kPastedShare = 0.5;
constexpr int kMostPastes = 3;
constexpr double kCropShare = 0.35;  // Of pastes. The rest stay blobs, for species not yet seen.

struct Pool {
  void Add(const Example& example) {
    all.push_back(&example);
    if (example.certainty < 0) mistakes.push_back(&example);
  }
  const Example& Draw(Random& random) const {
    return *random.Pick(!mistakes.empty() && random.Chance(kMistakeShare) ? mistakes : all);
  }

  std::vector<const Example*> all;
  std::vector<const Example*> mistakes;
};

std::optional<Box> Paste(const Pool& occupied, Image& thumbnail, Random& random) {
  if (occupied.all.empty() || !random.Chance(kCropShare)) return PasteBlob(thumbnail, random);
  const Example& source = *random.Pick(occupied.all);
  return PasteCrop(source.view->thumbnail, source.view->background, random.Pick(source.subjects),
                   thumbnail, random);
}

}  // namespace

Batch DrawBatch(std::span<const Example> examples, Random& random) {
  Pool occupied;
  Pool empty;
  for (const Example& example : examples) {
    if (!example.doubtful) (example.occupied() ? occupied : empty).Add(example);
  }
  if (occupied.all.empty() && empty.all.empty()) empty.Add(examples.back());

  Batch batch;
  for (int i = 0; i < kBatchSize; ++i) {
    const bool draw_occupied =
        empty.all.empty() || (!occupied.all.empty() && random.Chance(kOccupiedShare));
    const Example& example = (draw_occupied ? occupied : empty).Draw(random);
    Image thumbnail = example.view->thumbnail;
    Image background = example.view->background;
    Targets targets = example.targets;
    if (!draw_occupied && random.Chance(kStaleBackgroundShare)) {
      background = random.Pick(empty.all)->view->background;
      // Against another hour's background, a parked car has just arrived.
      for (const Box& thing : example.scenery) targets.Ignore(thing);
    }
    if (random.Chance(kRelitShare)) Relight(random.Chance(0.5) ? thumbnail : background, random);
    if (random.Chance(kShakenShare)) Shake(thumbnail, random);
    Expose(thumbnail, background, random);
    if (random.Chance(kPastedShare)) {
      for (int pastes = random.Integer(1, kMostPastes); pastes > 0; --pastes) {
        if (const auto box = Paste(occupied, thumbnail, random)) targets.AddSubject(*box);
      }
    }
    if (random.Chance(kNoisyShare)) AddNoise(thumbnail, random);
    EncodeInput(thumbnail, background, batch.inputs.emplace_back(BlankInput()));
    batch.targets.push_back(targets);
  }
  return batch;
}

}  // namespace eyelid
