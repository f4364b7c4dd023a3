#pragma once

// The ways in which families of detector lay out their answers.

#include <span>

#include "core/labels.h"
#include "teacher/tensor.h"

namespace eyelid {

enum class Layout : uint8_t {
  kSoftmaxQueries,  // DETR and YOLOS.
  kSigmoidQueries,  // RT-DETR, D-FINE and RF-DETR.
  kObjectnessRows,  // YOLOv5 and MegaDetector 5.
  kAnchorColumns,   // YOLOv8 and later.
  kFinishedRows,    // The same, with the model's own choice of boxes.
  kFlatRows,        // YOLO-NAS.
};

// What is known of a model beside its outputs.
struct Hints {
  size_t names = 0;  // How many there are for its classes.
  bool takes_bytes = false;
  bool takes_mask = false;
  std::string model_type;  // From a config.json.
};

struct Family {
  Layout layout = Layout::kSoftmaxQueries;
  size_t classes = 0;  // Zero if the outputs do not show it.

  [[nodiscard]] bool HasQueries() const {
    return layout == Layout::kSoftmaxQueries || layout == Layout::kSigmoidQueries;
  }
  [[nodiscard]] const char* name() const;
};

// From its outputs for a blank picture. Throws std::runtime_error, saying what was expected.
Family Recognise(std::span<const Tensor> outputs, const Hints& hints);

// Boxes come in the model's own units: fractions if it has queries, and otherwise mostly pixels.
// Throws std::runtime_error if the outputs are not of that layout, or make no sense.
std::vector<Detection> ReadOutputs(Layout layout, std::span<const Tensor> outputs,
                                   std::span<const Label> labels, float lowest_score);

}  // namespace eyelid
