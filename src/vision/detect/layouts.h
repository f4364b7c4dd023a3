#pragma once

// The ways in which families of detector lay out their answers.

#include <span>

#include "vision/detect/tensor.h"
#include "vision/types/labels.h"

namespace eyelid::vision {

enum class Layout : uint8_t {
  kSoftmaxQueries,     // DETR and YOLOS.
  kSigmoidQueries,     // RT-DETR, D-FINE and RF-DETR.
  kObjectnessRows,     // YOLOv5 and MegaDetector 5.
  kAnchorColumns,      // YOLOv8 and later.
  kFinishedRows,       // The same, with the model's own choice of boxes.
  kFlatRows,           // YOLO-NAS.
  kGridRows,           // YOLOX: as YOLOv5, with one row for each cell of its grids.
  kQueryRows,          // Ultralytics' RT-DETR: centre, size and each class's score.
  kFinishedQueryRows,  // The same in its later releases: centre, size, score and class.
};

// What is known of a model beside its outputs.
struct ModelHints {
  size_t names = 0;  // How many there are for its classes.
  bool takes_bytes = false;
  bool takes_mask = false;
  std::string model_type;  // From a config.json.
  std::string head;        // From Ultralytics' metadata.
  int width_px = 0;        // Of the picture that it was given.
  int height_px = 0;
};

struct ModelFamily {
  Layout layout = Layout::kSoftmaxQueries;
  size_t classes = 0;  // Zero if the outputs do not show it.

  // Such a model takes a picture with no padding, and gives boxes in fractions of it.
  [[nodiscard]] bool HasQueries() const {
    return layout == Layout::kSoftmaxQueries || layout == Layout::kSigmoidQueries ||
           layout == Layout::kQueryRows || layout == Layout::kFinishedQueryRows;
  }
  [[nodiscard]] const char* name() const;
};

// From its outputs for a blank picture. Throws std::runtime_error, saying what was expected.
ModelFamily RecogniseFamily(std::span<const Tensor> outputs, const ModelHints& hints);

// Boxes come in the model's own units: fractions if it has queries, and otherwise mostly pixels.
// Throws std::runtime_error if the outputs are not of that layout, or make no sense.
std::vector<Detection> ReadOutputs(Layout layout, std::span<const Tensor> outputs,
                                   std::span<const Label> labels, float lowest_score);

// Cuts boxes, in fractions, down to the picture, and drops those that have no place in it. Throws
// std::runtime_error if the teacher is sure of such a box, since its answers are then being
// misread.
void ClipToPicture(std::vector<Detection>& detections, std::span<const Label> labels);

}  // namespace eyelid::vision
