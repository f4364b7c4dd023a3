#include "vision/train/batch.h"

#include "vision/train/augment.h"
#include "vision/train/paste.h"

namespace eyelid::vision {
namespace {

constexpr double kOccupiedShare = 0.35;
// These shares of the draws come from the examples that the gate gets wrong. It is lower for
// pictures, where many of those are the teacher's own mistakes.
constexpr double kVideoMistakeShare = 0.4;
constexpr double kPictureMistakeShare = 0.1;

constexpr double kStaleBackgroundShare = 0.25;
constexpr double kLightPatchShare = 0.2;
constexpr double kCameraShakeShare = 0.15;
constexpr double kSmallBlobShare = 0.2;
constexpr double kNoisyShare = 0.3;
constexpr double kPastedShare = 0.7;
constexpr int kMaxPastes = 6;
// This share of pastes are crops of real subjects. The rest are blobs, which stand for species not
// yet seen.
constexpr double kCropShare = 0.35;
// This share of pastes goes on hard negative cells, so that the gate cannot learn to ignore those
// places.
constexpr double kHardNegativeShare = 0.2;
constexpr double kOthersShare = 0.4;
constexpr int kMaxOthers = 3;

constexpr double kFlipAndZoomShare = 0.6;
constexpr double kNoBackgroundShare = 0.25;
// Pasting becomes rarer as real subjects accumulate, and is halved with this many occupied
// examples.
constexpr double kRealToHalvePasting = 40;
constexpr int kMaxPicturePastes = 3;

}  // namespace

void BatchSampler::Pool::Add(const Example& example) {
  all.push_back(&example);
  if (example.Margin() < 0) mistakes.push_back(&example);
}

const Example& BatchSampler::Pool::Draw(double mistake_share, Random& random) const {
  return *random.Pick(!mistakes.empty() && random.Chance(mistake_share) ? mistakes : all);
}

BatchSampler::BatchSampler(std::span<const Example> examples, Augmentation augmentation,
                           Random& random)
    : augmentation_(augmentation), random_(random) {
  for (const Example& example : examples) {
    if (example.near_visit || example.split != Split::kTraining) continue;
    (example.occupied() ? occupied_ : empty_).Add(example);
    const CellMask hard_negatives =
        augmentation == Augmentation::kVideo ? example.HardNegativeCells() : CellMask();
    if (hard_negatives.any()) hard_negatives_.push_back(hard_negatives);
    if (!example.others.empty()) with_others_.push_back(&example);
  }
  if (occupied_.all.empty() && empty_.all.empty()) empty_.Add(examples.back());
}

void BatchSampler::PasteSubjects(int max_pastes, double crop_share, View& view, Targets& targets) {
  for (int pastes = random_.Integer(1, max_pastes); pastes > 0; --pastes) {
    const CellMask where = !hard_negatives_.empty() && random_.Chance(kHardNegativeShare)
                               ? random_.Pick(hard_negatives_)
                               : ~CellMask();
    std::optional<Box> box;
    if (occupied_.all.empty() || !random_.Chance(crop_share)) {
      box = Paste(MakeBlob(view, random_), PastePurpose::kTraining, view, random_, where);
    } else {
      const Example& source = *random_.Pick(occupied_.all);
      const Cutout crop = CutOut(*source.view, random_.Pick(source.targets.subjects), random_);
      box = Paste(crop, PastePurpose::kTraining, view, random_, where);
    }
    if (box) targets.AddSubject(*box);
  }
}

void BatchSampler::AugmentFrame(const Example& example, View& view, Targets& targets) {
  if (!example.occupied() && random_.Chance(kStaleBackgroundShare)) {
    view.background = random_.Pick(empty_.all)->view->background;
    // Against another hour's background, a parked car seems to have just arrived and a lamp looks
    // like a subject, so such cells are not used as negatives.
    const View background_pair{.thumbnail = example.view->background,
                               .background = view.background,
                               .temporal_noise = view.temporal_noise};
    targets.negative &= ~Dilate(HighContrastCells(background_pair));
  }
  if (!example.occupied() && !with_others_.empty() && random_.Chance(kOthersShare)) {
    for (int pastes = random_.Integer(1, kMaxOthers); pastes > 0; --pastes) {
      const Example& source = *random_.Pick(with_others_);
      PasteInPlace(*source.view, random_.Pick(source.others), source.targets.negative, view);
    }
  }
  if (random_.Chance(kLightPatchShare))
    AddLightPatch(random_.Chance(0.5) ? view.thumbnail : view.background, random_);
  if (random_.Chance(kCameraShakeShare)) AddCameraShake(view.thumbnail, random_);
  if (random_.Chance(kSmallBlobShare)) AddSmallBlobs(view.thumbnail, random_);
  VaryExposure(view, random_);
  if (random_.Chance(kPastedShare)) PasteSubjects(kMaxPastes, kCropShare, view, targets);
  if (random_.Chance(kNoisyShare)) AddNoise(view, random_);
}

void BatchSampler::AugmentPicture(View& view, Targets& targets) {
  if (random_.Chance(kFlipAndZoomShare)) FlipAndZoom(view, targets, random_);
  VaryExposure(view, random_);
  const auto real = static_cast<double>(occupied_.all.size());
  if (augmentation_ == Augmentation::kPlain || (real > 0 && random_.Chance(kNoBackgroundShare))) {
    DropBackground(view);
    return;
  }
  if (random_.Chance(kLightPatchShare)) AddLightPatch(view.thumbnail, random_);
  if (random_.Chance(kPastedShare * kRealToHalvePasting / (kRealToHalvePasting + real))) {
    PasteSubjects(kMaxPicturePastes, kCropShare, view, targets);
  }
}

Batch BatchSampler::Draw() {
  const bool video = augmentation_ == Augmentation::kVideo;
  Batch batch;
  for (int i = 0; i < kBatchSize; ++i) {
    const bool draw_occupied =
        empty_.all.empty() || (!occupied_.all.empty() && random_.Chance(kOccupiedShare));
    const Example& example = (draw_occupied ? occupied_ : empty_)
                                 .Draw(video ? kVideoMistakeShare : kPictureMistakeShare, random_);
    View view = *example.view;
    Targets& targets = batch.targets.emplace_back(example.targets);
    if (video) {
      AugmentFrame(example, view, targets);
    } else {
      AugmentPicture(view, targets);
    }
    EncodeInput(view, batch.inputs.emplace_back(BlankInput()));
  }
  return batch;
}

}  // namespace eyelid::vision
