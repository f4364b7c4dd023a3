#pragma once

// The ways in which families of detector lay out their outputs.

#include <span>

#include "vision/detect/tensor.h"
#include "vision/types/labels.h"

namespace eyelid::vision {

enum class Layout : uint8_t {
  kSoftmaxQueries,     // DETR and YOLOS.
  kSigmoidQueries,     // RT-DETR, D-FINE and RF-DETR.
  kObjectnessRows,     // YOLOv5 and MegaDetector 5.
  kAnchorColumns,      // YOLOv8 and later.
  kFinishedRows,       // YOLOv8 and later, exported end to end so that the model selects the boxes.
  kFlatRows,           // YOLO-NAS.
  kGridRows,           // YOLOX: as YOLOv5, with one row for each cell of its grids.
  kQueryRows,          // Ultralytics' RT-DETR: centre, size and each class's score.
  kFinishedQueryRows,  // Later releases of Ultralytics' RT-DETR: centre, size, score and class.
};

// What is known of a model beside its outputs.
struct ModelHints {
  size_t names = 0;  // The number of class names.
  bool takes_bytes = false;
  bool takes_mask = false;
  std::string model_type;  // The model type in its config.json.
  std::string head;        // The head's name in Ultralytics' metadata.
  int width_px = 0;        // The size of the picture that the model was given.
  int height_px = 0;
};

struct ModelFamily {
  Layout layout = Layout::kSoftmaxQueries;
  size_t classes = 0;  // The number of classes, or zero if the outputs do not show it.

  // A model with queries takes a picture with no padding, and gives boxes in fractions of it.
  [[nodiscard]] bool HasQueries() const {
    return layout == Layout::kSoftmaxQueries || layout == Layout::kSigmoidQueries ||
           layout == Layout::kQueryRows || layout == Layout::kFinishedQueryRows;
  }
  [[nodiscard]] const char* name() const;
};

// Recognises a model's family from its outputs for a blank picture. Throws std::runtime_error,
// saying what was expected.
ModelFamily RecogniseFamily(std::span<const Tensor> outputs, const ModelHints& hints);

// Boxes come in the model's own units: fractions if it has queries, and otherwise mostly pixels.
// Throws std::runtime_error if the outputs are not of that layout, or make no sense.
std::vector<Detection> ReadOutputs(Layout layout, std::span<const Tensor> outputs,
                                   std::span<const Label> labels, float min_score);

// Clips boxes, which are in fractions, to the picture, and drops those that are empty or mostly
// outside it. Throws std::runtime_error if the teacher is sure of such a box, since its outputs are
// then being misread.
void ClipToPicture(std::vector<Detection>& detections, std::span<const Label> labels);

}  // namespace eyelid::vision
