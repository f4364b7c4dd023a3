#include "vision/detect/detr_queries.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace eyelid::vision {
namespace {

// DETR is overconfident, except about animals that are not among its ten.
constexpr float kConfidence = 0.8F;
constexpr float kAnimalConfidence = 0.5F;

}  // namespace

std::vector<Label> DetrLabels(const ClassNames& names) {
  std::vector<Label> labels;
  labels.reserve(names.size());
  for (const std::string& name : names) {
    const Kind kind = KindOf(name);
    labels.push_back({name, kind, kind == Kind::kAnimal ? kAnimalConfidence : kConfidence});
  }
  return labels;
}

// DETR splits a deer between the species that it knows, so the animals' probabilities are summed.
Detection ReadQuery(std::span<const float> probabilities, const Box& box,
                    std::span<const Label> labels) {
  if (probabilities.size() != labels.size() + 1 || std::isnan(probabilities[0] + box.x + box.y))
    throw std::runtime_error("the teacher's weights are damaged, or do not fit its labels");
  Detection other{.box = Intersection(box, kWholePicture)};
  Detection animal = other;
  float any_animal = 0;
  for (int label = 0; label < std::ssize(labels); ++label) {
    const float probability = probabilities[label];
    const bool is_animal = labels[label].kind == Kind::kAnimal;
    if (is_animal) any_animal += probability;
    Detection& best = is_animal ? animal : other;
    if (probability > best.score && !labels[label].name.empty()) {
      best.label = label;
      best.score = probability;
    }
  }
  animal.score = std::min(any_animal, 1.0F);
  return animal.score > other.score ? animal : other;
}

}  // namespace eyelid::vision
