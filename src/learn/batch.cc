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
constexpr double kRelitShare = 0.2;
constexpr double kShakenShare = 0.15;
constexpr double kSpeckledShare = 0.2;
constexpr double kNoisyShare = 0.3;
constexpr double kPastedShare = 0.7;
constexpr int kMostPastes = 6;
constexpr double kCropShare = 0.35;  // Of pastes. The rest stay blobs, for species not yet seen.

struct Pool {
  void Add(const Example& example) {
    all.push_back(&example);
    if (example.Certainty() < 0) mistakes.push_back(&example);
  }
  const Example& Draw(Random& random) const {
    return *random.Pick(!mistakes.empty() && random.Chance(kMistakeShare) ? mistakes : all);
  }

  std::vector<const Example*> all;
  std::vector<const Example*> mistakes;
};

std::optional<Box> Paste(const Pool& occupied, View& view, Random& random) {
  if (occupied.all.empty() || !random.Chance(kCropShare)) return PasteBlob(view, random);
  const Example& source = *random.Pick(occupied.all);
  return PasteCrop(*source.view, random.Pick(source.subjects), view, random);
}

void Vary(const Pool& occupied, View& view, Targets& targets, Random& random) {
  if (random.Chance(kRelitShare))
    Relight(random.Chance(0.5) ? view.thumbnail : view.background, random);
  if (random.Chance(kShakenShare)) Shake(view.thumbnail, random);
  if (random.Chance(kSpeckledShare)) AddSpecks(view.thumbnail, random);
  Expose(view, random);
  if (random.Chance(kPastedShare)) {
    for (int pastes = random.Integer(1, kMostPastes); pastes > 0; --pastes) {
      if (const auto box = Paste(occupied, view, random)) targets.AddSubject(*box);
    }
  }
  if (random.Chance(kNoisyShare)) AddNoise(view, random);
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
    View view = *example.view;
    Targets targets = example.targets;
    if (!draw_occupied && random.Chance(kStaleBackgroundShare)) {
      view.background = random.Pick(empty.all)->view->background;
      // Against another hour's background a parked car has just arrived, and a lamp is a subject.
      const View then_and_now{.thumbnail = example.view->background,
                              .background = view.background,
                              .restlessness = view.restlessness};
      targets.quiet &= ~Widened(StarkCells(then_and_now));
    }
    Vary(occupied, view, targets, random);
    EncodeInput(view, batch.inputs.emplace_back(BlankInput()));
    batch.targets.push_back(targets);
  }
  return batch;
}

}  // namespace eyelid
