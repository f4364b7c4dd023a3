#include "vision/train/heads.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

namespace eyelid::vision {
namespace {

constexpr float kInitialLogit = -3;  // Nearly every cell is empty.
// One false cell costs a teacher call, so negative cells weigh more, and each picture's worst one
// counts once again.
constexpr float kNegativeWeight = 10;
constexpr float kWorstCellWeight = 2;
// The offset of a subject's centre from the cell's, and the logarithms of its sides, in cells.
constexpr int kBoxTerms = 4;
constexpr float kBoxWeight = 1;
constexpr float kImitationWeight = 2;

// One mask for each picture of a batch.
using BatchMasks = std::array<CellMask, kBatchSize>;

template <typename Choose>
BatchMasks MasksOf(std::span<const Targets> targets, Choose choose) {
  BatchMasks masks;
  std::ranges::transform(targets, masks.begin(),
                         [&](const Targets& one) { return std::invoke(choose, one); });
  return masks;
}

// What each masked cell counts for in a mean over all of them.
float SharePerCell(const BatchMasks& masks) {
  size_t count = 0;
  for (const CellMask& mask : masks) count += mask.count();
  return 1 / static_cast<float>(std::max<size_t>(count, 1));
}

// The place in a map of one channel of one picture's cell.
ptrdiff_t PlaceOf(const BatchMap& map, int cell, int channel, int picture = 0) {
  return map.Offset(cell % kCellColumns, cell / kCellColumns) + ptrdiff_t{channel} * kBatchSize +
         picture;
}

BatchMap ApplyHead(const Parameter& head, const BatchMap& features) {
  BatchMap outputs(features.width, features.height,
                   static_cast<int>(head.values.size()) / features.channels);
  for (int cell = 0; cell < kCellCount; ++cell) {
    const float* weight = head.values.data();
    for (int output = 0; output < outputs.channels; ++output) {
      std::array<float, kBatchSize> sums{};
      for (int channel = 0; channel < features.channels; ++channel, ++weight) {
        const float* values = &features.values[PlaceOf(features, cell, channel)];
        for (int picture = 0; picture < kBatchSize; ++picture)
          sums[picture] += *weight * values[picture];
      }
      std::ranges::copy(sums, &outputs.values[PlaceOf(outputs, cell, output)]);
    }
  }
  return outputs;
}

// From the gradient of a head's outputs, sets that of its weights and adds to that of its inputs.
void BackwardThroughHead(const BatchMap& output_gradient, const BatchMap& features, Parameter& head,
                         BatchMap& feature_gradient) {
  for (size_t i = 0; i < head.values.size(); ++i) {
    const auto [output, channel] = std::div(static_cast<int>(i), features.channels);
    const float weight = head.values[i];
    std::array<float, kBatchSize> sums{};
    for (int cell = 0; cell < kCellCount; ++cell) {
      const float* errors = &output_gradient.values[PlaceOf(output_gradient, cell, output)];
      const float* values = &features.values[PlaceOf(features, cell, channel)];
      float* gradient = &feature_gradient.values[PlaceOf(features, cell, channel)];
      for (int picture = 0; picture < kBatchSize; ++picture)
        sums[picture] += errors[picture] * values[picture];
      for (int picture = 0; picture < kBatchSize; ++picture)
        gradient[picture] += errors[picture] * weight;
    }
    head.gradient[i] = std::accumulate(sums.begin(), sums.end(), 0.0F);
  }
}

// The loss is cross-entropy, averaged over the positive cells and over the negative ones apart.
// Replaces the head's outputs with the gradient for each.
void ToObjectnessGradient(std::span<const Targets> targets, float bias, BatchMap& logits) {
  const BatchMasks positive = MasksOf(targets, &Targets::positive);
  const BatchMasks negative = MasksOf(targets, &Targets::negative);
  const float positive_share = SharePerCell(positive);
  const float negative_share = SharePerCell(negative);
  for (int picture = 0; picture < kBatchSize; ++picture) {
    CellScores scores{};
    for (int cell = 0; cell < kCellCount; ++cell)
      scores[cell] = logits.values[PlaceOf(logits, cell, 0, picture)] + bias;
    // Cells of a plain background can tie for the worst.
    const float highest = MaxScore(scores, negative[picture]);
    const CellMask worst =
        negative[picture] & FiredCells(scores, std::nextafter(highest, -INFINITY));
    const float worst_share =
        1 / static_cast<float>(kBatchSize * std::max<size_t>(worst.count(), 1));
    for (int cell = 0; cell < kCellCount; ++cell) {
      const float probability = 1 / (1 + std::exp(-scores[cell]));
      float gradient = 0;
      if (positive[picture][cell]) gradient += (probability - 1) * positive_share;
      if (negative[picture][cell]) gradient += probability * kNegativeWeight * negative_share;
      if (worst[cell]) gradient += probability * kWorstCellWeight * worst_share;
      logits.values[PlaceOf(logits, cell, 0, picture)] = gradient;
    }
  }
}

// The loss is the mean of some function of the error, over the masked cells and all channels.
// `slope` is that function's derivative. Replaces the outputs with the gradient for each.
template <typename Slope>
void ToRegressionGradient(const BatchMap& truth, const BatchMasks& masks, Slope slope,
                          BatchMap& outputs) {
  const float share = SharePerCell(masks) / static_cast<float>(outputs.channels);
  for (int cell = 0; cell < kCellCount; ++cell) {
    for (int channel = 0; channel < outputs.channels; ++channel) {
      for (int picture = 0; picture < kBatchSize; ++picture) {
        const ptrdiff_t place = PlaceOf(outputs, cell, channel, picture);
        float& value = outputs.values[place];
        value = masks[picture][cell] ? share * slope(value - truth.values[place]) : 0;
      }
    }
  }
}

BatchMap BoxTermsOf(std::span<const Targets> targets) {
  constexpr float kMinSide = 0.1F;  // It keeps the logarithm finite.
  BatchMap terms(kCellColumns, kCellRows, kBoxTerms);
  for (int picture = 0; picture < kBatchSize; ++picture) {
    for (const Box& box : targets[picture].subjects) {
      const CellMask centre = CentreCells(box);
      for (int cell = 0; cell < kCellCount; ++cell) {
        if (!centre[cell]) continue;
        const auto [row, column] = std::div(cell, kCellColumns);
        const std::array<float, kBoxTerms> values = {
            box.CentreX() * kCellColumns - static_cast<float>(column) - 0.5F,
            box.CentreY() * kCellRows - static_cast<float>(row) - 0.5F,
            std::log(std::max(box.width * kCellColumns, kMinSide)),
            std::log(std::max(box.height * kCellRows, kMinSide))};
        for (int term = 0; term < kBoxTerms; ++term)
          terms.values[PlaceOf(terms, cell, term, picture)] = values[term];
      }
    }
  }
  return terms;
}

CellMask AroundSubjects(const Targets& targets) {
  CellMask cells;
  for (const Box& subject : targets.subjects) cells |= CellsUnder(subject);
  return Dilate(cells);
}

}  // namespace

Heads::Heads(int channels, Random& random)
    : objectness(Parameter::RandomFilters(1, channels, random)),
      objectness_bias(1, kInitialLogit),
      boxes(Parameter::RandomFilters(kBoxTerms, channels, random)),
      adapter(
          Parameter::RandomFilters(ShapeOf(GateSize::kLarge).back().outputs, channels, random)) {}

void Heads::Backward(const BatchMap& features, std::span<const Targets> targets, Loss loss,
                     const BatchMap* mentor_features, BatchMap& feature_gradient) {
  std::ranges::fill(feature_gradient.values, 0);
  std::ranges::fill(boxes.gradient, 0);
  std::ranges::fill(adapter.gradient, 0);

  BatchMap logits = ApplyHead(objectness, features);
  ToObjectnessGradient(targets, objectness_bias.values[0], logits);
  objectness_bias.gradient[0] =
      static_cast<float>(std::accumulate(logits.values.begin(), logits.values.end(), 0.0));
  BackwardThroughHead(logits, features, objectness, feature_gradient);

  if (loss == Loss::kWithBoxes) {
    BatchMap terms = ApplyHead(boxes, features);
    ToRegressionGradient(
        BoxTermsOf(targets), MasksOf(targets, &Targets::positive),
        [](float error) { return std::copysign(kBoxWeight, error); }, terms);
    BackwardThroughHead(terms, features, boxes, feature_gradient);
  }
  if (mentor_features != nullptr) {
    BatchMap imitation = ApplyHead(adapter, features);
    ToRegressionGradient(
        *mentor_features, MasksOf(targets, AroundSubjects),
        [](float error) { return 2 * kImitationWeight * error; }, imitation);
    BackwardThroughHead(imitation, features, adapter, feature_gradient);
  }
}

}  // namespace eyelid::vision
