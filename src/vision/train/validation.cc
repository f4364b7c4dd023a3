#include "vision/train/validation.h"

#include <algorithm>
#include <cmath>

#include "vision/train/paste.h"

namespace eyelid::vision {
namespace {

// This many are enough to locate the lowest 2% of scores, in a tenth of the time that training
// takes.
constexpr int kPastedSubjects = 200;
// A visit lasts several frames, and the gate needs only one of them.
constexpr int kFramesPerPastedVisit = 3;
constexpr int kAttemptsPerSubject = 10;  // In a view that is all glare or leaves, few pastes show.
constexpr size_t kMinHeldOutViews = 8;

// The hard negative cells are validated region by region, with subjects that fit in a region.
constexpr int kRegionColumns = 4;
constexpr int kRegionRows = 3;
constexpr float kRegionHeightPx = float{kThumbnailHeight} / kRegionRows;
constexpr int kSubjectsPerRegion = 32;
// A good gate misses up to three of a region's subjects, and one that a shadow has blinded misses
// ten or more.
constexpr int kMaxMissedPerRegion = 5;

double TotalWeight(std::span<const WeightedScore> scores) {
  double total = 0;
  for (const WeightedScore& scored : scores) total += scored.weight;
  return total;
}

// The pasted subjects are new, so views that were trained on will do until enough are held out.
std::vector<const View*> ViewsToPasteIn(std::span<const Example> examples) {
  std::vector<const View*> held_out;
  std::vector<const View*> empty;
  for (const Example& example : examples) {
    if (example.occupied()) continue;
    empty.push_back(example.view.get());
    if (example.split == Split::kHeldOut) held_out.push_back(empty.back());
  }
  if (empty.empty()) empty.push_back(examples.back().view.get());
  if (held_out.size() < kMinHeldOutViews) return empty;
  // The latest examples may show a new view, of which nothing has been held out yet.
  held_out.insert(held_out.end(), empty.end() - kMinHeldOutViews, empty.end());
  return held_out;
}

float BestOn(const CellScores& logits, const Box& subject) {
  return MaxScore(logits, Dilate(CellsUnder(subject)));
}

// Returns each gate's best score for a subject pasted into this many frames, or nothing if it does
// not show clearly. It stops early once every gate has scored over `enough`.
std::optional<std::vector<float>> ScorePasted(std::span<Network> gates, const View& base_view,
                                              const Cutout& subject, const CellMask& where,
                                              int frames, float enough, Random& random) {
  Activations input = BlankInput();
  std::vector<float> best(gates.size(), -INFINITY);
  int shown = 0;
  for (int tries = 0; shown < frames && tries < 2 * frames; ++tries) {
    View view = base_view;
    const std::optional<Box> box = Paste(subject, PastePurpose::kValidation, view, random, where);
    if (!box && shown == 0) break;
    if (!box) continue;
    ++shown;
    EncodeInput(view, input);
    for (size_t i = 0; i < gates.size(); ++i)
      best[i] = std::max(best[i], BestOn(gates[i].Score(input), *box));
    if (std::ranges::min(best) > enough) return best;
  }
  return shown == frames ? std::optional(best) : std::nullopt;
}

// A path to which a gate is blind is a small part of the view, and would hardly show among subjects
// pasted anywhere, so these are pasted on one region's hard negative cells.
void ValidateRegion(std::span<Network> gates, std::span<const View* const> views,
                    const CellMask& hard_negatives, std::span<Validation> validations,
                    Random& random) {
  std::vector<int> missed(gates.size());
  int subjects = 0;
  for (int attempt = 0;
       attempt < kAttemptsPerSubject * kSubjectsPerRegion && subjects < kSubjectsPerRegion;
       ++attempt) {
    const View& base_view = *random.Pick(views);
    const auto scores = ScorePasted(gates, base_view, MakeBlob(base_view, random, kRegionHeightPx),
                                    hard_negatives, kFramesPerPastedVisit, 0, random);
    if (!scores) continue;
    ++subjects;
    for (size_t i = 0; i < gates.size(); ++i) missed[i] += (*scores)[i] > 0 ? 0 : 1;
  }
  for (size_t i = 0; i < gates.size(); ++i) {
    if (missed[i] > kMaxMissedPerRegion) validations[i].blind_cells |= hard_negatives;
  }
}

void ValidateHardNegatives(std::span<Network> gates, std::span<const Example> examples,
                           std::span<const View* const> views, std::span<Validation> validations,
                           Random& random) {
  CellMask hard_negatives;
  for (const Example& example : examples) hard_negatives |= example.HardNegativeCells();
  std::array<CellMask, size_t{kRegionColumns} * kRegionRows> regions;
  for (int cell = 0; cell < kCellCount; ++cell) {
    const auto [row, column] = std::div(cell, kCellColumns);
    regions.at(row * kRegionRows / kCellRows * kRegionColumns +
               column * kRegionColumns / kCellColumns)[cell] = hard_negatives[cell];
  }
  for (const CellMask& region : regions) {
    if (region.any()) ValidateRegion(gates, views, region, validations, random);
  }
}

}  // namespace

std::vector<Validation> ValidateGates(std::span<Network> gates, std::span<const Example> examples,
                                      Medium medium, Random& random) {
  std::vector<Validation> validations(gates.size());
  const std::vector<const View*> views = ViewsToPasteIn(examples);
  const int frames = medium == Medium::kVideo ? kFramesPerPastedVisit : 1;
  for (int attempt = 0; attempt < kAttemptsPerSubject * kPastedSubjects &&
                        validations[0].pasted.size() < kPastedSubjects;
       ++attempt) {
    const View& base_view = *random.Pick(views);
    const auto scores = ScorePasted(gates, base_view, MakeBlob(base_view, random), ~CellMask(),
                                    frames, INFINITY, random);
    if (!scores) continue;
    for (size_t i = 0; i < gates.size(); ++i)
      validations[i].pasted.push_back({.score = (*scores)[i]});
  }
  if (medium == Medium::kVideo) ValidateHardNegatives(gates, examples, views, validations, random);
  for (size_t i = 0; i < gates.size(); ++i)
    ValidateOnHeldOut(gates[i], examples, medium, validations[i]);
  return validations;
}

void ValidateOnHeldOut(Network& gate, std::span<const Example> examples, Medium medium,
                       Validation& validation) {
  validation.real.clear();
  validation.empty.clear();
  for (const Example& example : examples) {
    if (example.split != Split::kHeldOut || example.near_visit) continue;
    const CellScores logits = gate.Score(*example.view);
    WeightedScore scored{.score = -INFINITY, .weight = example.weight, .group = example.group};
    if (!example.occupied()) {
      scored.score = MaxScore(logits, example.targets.negative);
      validation.empty.push_back(scored);
      continue;
    }
    for (const Box& subject : example.targets.subjects)
      scored.score = std::max(scored.score, BestOn(logits, subject));
    if (medium == Medium::kVideo && !validation.real.empty() &&
        validation.real.back().group == example.group) {
      validation.real.back().score = std::max(validation.real.back().score, scored.score);
    } else {
      validation.real.push_back(scored);
    }
  }
}

float ThresholdFor(std::span<const WeightedScore> scores, double share) {
  std::vector<WeightedScore> rising(scores.begin(), scores.end());
  std::ranges::stable_sort(rising, {}, &WeightedScore::score);
  double may_lose = (1 - share) * TotalWeight(scores);
  for (const WeightedScore& scored : rising) {
    may_lose -= scored.weight;
    if (may_lose < 0) return std::nextafter(scored.score, -INFINITY);
  }
  return INFINITY;
}

double ShareOver(std::span<const WeightedScore> scores, float threshold) {
  double over = 0;
  for (const WeightedScore& scored : scores) over += scored.score > threshold ? scored.weight : 0;
  return scores.empty() ? 1 : over / TotalWeight(scores);
}

double AreaUnderCurve(std::span<const WeightedScore> positives,
                      std::span<const WeightedScore> negatives) {
  double wins = 0;
  for (const WeightedScore& positive : positives) {
    for (const WeightedScore& negative : negatives) {
      const double both = double{positive.weight} * negative.weight;
      if (positive.score > negative.score) wins += both;
      if (positive.score == negative.score) wins += both / 2;
    }
  }
  return wins / (TotalWeight(positives) * TotalWeight(negatives));
}

}  // namespace eyelid::vision
