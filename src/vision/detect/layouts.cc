#include "vision/detect/layouts.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>

#include "vision/detect/detr_queries.h"

namespace eyelid::vision {
namespace {

// This is the overlap that YOLOv5 and MegaDetector use for non-maximum suppression.
constexpr float kSameObjectOverlap = 0.45F;
constexpr size_t kMaxBoxes = 300;
constexpr size_t kBoxNumbers = 4;
constexpr size_t kFinishedNumbers = 6;  // Corners, score and class.
constexpr size_t kFlatNumbers = 7;      // The picture's number, then corners, score and class.
// A model with this many candidates has some all over the picture, so their positions show its
// units.
constexpr size_t kMinGrid = 1000;
constexpr float kMaxGridOffset = 10;
constexpr std::array kYoloxStridesPx = {8, 16, 32};
// A box may overhang the picture, but no detector is sure of one with less than this inside it.
constexpr float kMinShareInPicture = 0.1F;

// One picture's output tensor, viewed as rows.
struct Grid {
  const Tensor* tensor;
  size_t rows;
  size_t columns;

  [[nodiscard]] std::span<const float> operator[](size_t row) const {
    return std::span(tensor->values).subspan(row * columns, columns);
  }
};

// The first output of that rank, and of that name unless it is empty.
std::optional<Grid> FindGrid(std::span<const Tensor> outputs, size_t rank,
                             std::string_view name = {}) {
  for (const Tensor& output : outputs) {
    if (output.shape.size() != rank || (rank == 3 && output.shape[0] != 1) ||
        output.shape.back() == 0)
      continue;
    if (name.empty() || output.name == name)
      return Grid{&output, static_cast<size_t>(output.shape[rank - 2]),
                  static_cast<size_t>(output.shape.back())};
  }
  return std::nullopt;
}

Grid Expect(const std::optional<Grid>& grid, size_t columns) {
  if (!grid || (columns != 0 && grid->columns != columns))
    throw std::runtime_error("the model's outputs have changed their shape");
  if (!std::ranges::all_of(grid->tensor->values, [](float value) { return std::isfinite(value); }))
    throw std::runtime_error("the model's outputs are not numbers: it may be damaged");
  return *grid;
}

int BestClass(std::span<const float> scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

template <typename Test>
size_t CountRows(const Grid& grid, Test test) {
  size_t count = 0;
  for (size_t row = 0; row < grid.rows; ++row) count += test(grid[row]) ? 1 : 0;
  return count;
}

ModelFamily RecogniseQueries(const Grid& logits, const ModelHints& hints) {
  // In a blank picture, a model that has a class for "nothing" mostly chooses it.
  const size_t nothing = CountRows(logits, [](std::span<const float> row) {
    return BestClass(row) + 1 == std::ssize(row) && row.back() > 0;
  });
  const bool softmax = hints.model_type.empty()
                           ? hints.takes_mask || 2 * nothing >= logits.rows
                           : hints.model_type == "detr" || hints.model_type == "yolos";
  return softmax ? ModelFamily{Layout::kSoftmaxQueries, logits.columns - 1}
                 : ModelFamily{Layout::kSigmoidQueries, logits.columns};
}

// A server shows no metadata, and older exports name no head. The outputs still identify the model:
// every query has a box in fractions, even in a blank picture, and many of the boxes would be
// inside out if they were read as corners.
bool IsUltralyticsDetr(const Grid& grid, const ModelHints& hints) {
  if (hints.head == "RTDETRDecoder") return true;
  const size_t fractions = CountRows(grid, [](std::span<const float> row) {
    return std::ranges::all_of(row.first(kBoxNumbers), [](float n) { return n >= 0 && n <= 1; });
  });
  const size_t inside_out = CountRows(
      grid, [](std::span<const float> row) { return row[2] < row[0] || row[3] < row[1]; });
  return grid.rows < kMinGrid && fractions == grid.rows && 4 * inside_out > grid.rows;
}

// YOLOX has one row for each cell, where YOLOv5 has three. YOLOv6 has one too, but its objectness
// is always 1.
bool IsYolox(const Grid& grid, const ModelHints& hints) {
  size_t cells = 0;
  for (const int stride : kYoloxStridesPx) {
    cells += static_cast<size_t>((hints.width_px + stride - 1) / stride) *
             ((hints.height_px + stride - 1) / stride);
  }
  return grid.rows == cells &&
         CountRows(grid, [](std::span<const float> row) { return row[kBoxNumbers] == 1; }) < cells;
}

std::optional<ModelFamily> RecogniseOneOutput(const Grid& grid, const ModelHints& hints) {
  const size_t names = hints.names;
  const size_t whole_classes = CountRows(grid, [&](std::span<const float> row) {
    return row.back() == std::round(row.back()) && (names != 1 || row.back() == 0);
  });
  if (grid.columns == kFinishedNumbers && whole_classes == grid.rows)
    return ModelFamily{IsUltralyticsDetr(grid, hints) ? Layout::kFinishedQueryRows
                                                      : Layout::kFinishedRows};
  if (names > 0 && grid.columns == kBoxNumbers + names && IsUltralyticsDetr(grid, hints))
    return ModelFamily{Layout::kQueryRows, names};
  const bool rows_fit = grid.columns == kBoxNumbers + 1 + names;
  if (!rows_fit && grid.rows > kBoxNumbers &&
      (grid.rows == kBoxNumbers + names || grid.rows < grid.columns))
    return ModelFamily{Layout::kAnchorColumns, grid.rows - kBoxNumbers};
  if (grid.columns <= kBoxNumbers + 1) return std::nullopt;
  // A YOLOX that was exported without decoding gives offsets within cells.
  const bool yolox = IsYolox(grid, hints);
  const size_t in_pixels =
      CountRows(grid, [](std::span<const float> row) { return row[0] > kMaxGridOffset; });
  const size_t placed = CountRows(grid, [](std::span<const float> row) { return row[0] != 0; });
  if (in_pixels == 0 && (placed >= kMinGrid || (yolox && 2 * placed > grid.rows)))
    return std::nullopt;
  return ModelFamily{yolox ? Layout::kGridRows : Layout::kObjectnessRows,
                     grid.columns - kBoxNumbers - 1};
}

Box FromCorners(std::span<const float> numbers) {
  return {numbers[0], numbers[1], numbers[2] - numbers[0], numbers[3] - numbers[1]};
}

std::vector<Detection> ReadQueries(Layout layout, std::span<const Tensor> outputs,
                                   std::span<const Label> labels) {
  const bool softmax = layout == Layout::kSoftmaxQueries;
  const Grid logits = Expect(FindGrid(outputs, 3, "logits"), labels.size() + (softmax ? 1 : 0));
  const Grid boxes = Expect(FindGrid(outputs, 3, "pred_boxes"), kBoxNumbers);
  std::vector<Detection> detections;
  for (size_t query = 0; query < std::min(logits.rows, boxes.rows); ++query) {
    const std::span<const float> row = logits[query];
    const int label = BestClass(row);
    if (!softmax) {
      detections.push_back({label, 1 / (1 + std::exp(-row[label])), FromCentre(boxes[query])});
      continue;
    }
    std::vector<float> shares(row.size());
    std::ranges::transform(row, shares.begin(),
                           [&](float logit) { return std::exp(logit - row[label]); });
    const float total = std::reduce(shares.begin(), shares.end());
    for (float& share : shares) share /= total;
    detections.push_back(ReadQuery(shares, FromCentre(boxes[query]), labels));
  }
  return detections;
}

// Each row is a box, perhaps its objectness, and a score for each class.
std::vector<Detection> ReadScoreRows(const Grid& grid, size_t classes) {
  const bool has_objectness = grid.columns > kBoxNumbers + classes;
  std::vector<Detection> detections;
  detections.reserve(grid.rows);
  for (size_t row = 0; row < grid.rows; ++row) {
    const std::span<const float> scores = grid[row].last(classes);
    const int label = BestClass(scores);
    const float objectness = has_objectness ? grid[row][kBoxNumbers] : 1;
    detections.push_back({label, objectness * scores[label], FromCentre(grid[row])});
  }
  return detections;
}

std::vector<Detection> ReadAnchorColumns(const Grid& grid, size_t classes) {
  if (grid.rows != kBoxNumbers + classes) Expect(std::nullopt, 0);
  std::vector<Detection> detections;
  detections.reserve(grid.columns);
  std::vector<float> column(grid.rows);
  for (size_t anchor = 0; anchor < grid.columns; ++anchor) {
    for (size_t row = 0; row < grid.rows; ++row) column[row] = grid[row][anchor];
    const int label = BestClass(std::span(column).subspan(kBoxNumbers));
    detections.push_back({label, column[kBoxNumbers + label], FromCentre(column)});
  }
  return detections;
}

std::vector<Detection> ReadFinished(const Grid& grid, size_t classes,
                                    Box (*read_box)(std::span<const float>)) {
  std::vector<Detection> detections;
  for (size_t row = 0; row < grid.rows; ++row) {
    const std::span<const float> box = grid[row].last(kFinishedNumbers);
    if (box[4] <= 0) continue;  // This row is padding, whose class may be -1.
    if (box[5] < 0 || box[5] >= static_cast<float>(classes))
      throw std::runtime_error(fmt::format(
          "the model gave class {}, and has only {} names: see --labels", box[5], classes));
    detections.push_back({static_cast<int>(box[5]), box[4], read_box(box)});
  }
  return detections;
}

std::vector<Detection> ReadAll(Layout layout, std::span<const Tensor> outputs,
                               std::span<const Label> labels) {
  const size_t classes = labels.size();
  switch (layout) {
    case Layout::kObjectnessRows:
    case Layout::kGridRows:
      return ReadScoreRows(Expect(FindGrid(outputs, 3), kBoxNumbers + 1 + classes), classes);
    case Layout::kQueryRows:
      return ReadScoreRows(Expect(FindGrid(outputs, 3), kBoxNumbers + classes), classes);
    case Layout::kAnchorColumns:
      return ReadAnchorColumns(Expect(FindGrid(outputs, 3), 0), classes);
    case Layout::kFinishedRows:
      return ReadFinished(Expect(FindGrid(outputs, 3), kFinishedNumbers), classes, FromCorners);
    case Layout::kFinishedQueryRows:
      return ReadFinished(Expect(FindGrid(outputs, 3), kFinishedNumbers), classes, FromCentre);
    case Layout::kFlatRows:
      return ReadFinished(Expect(FindGrid(outputs, 2), kFlatNumbers), classes, FromCorners);
    default:
      return ReadQueries(layout, outputs, labels);
  }
}

std::vector<Detection> NonMaximumSuppression(std::vector<Detection> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& candidate : candidates) {
    const auto suppresses = [&](const Detection& better) {
      return better.label == candidate.label && Iou(better.box, candidate.box) > kSameObjectOverlap;
    };
    if (kept.size() < kMaxBoxes && std::ranges::none_of(kept, suppresses))
      kept.push_back(candidate);
  }
  return kept;
}

}  // namespace

const char* ModelFamily::name() const {
  constexpr std::array kNames = {"DETR",
                                 "RT-DETR",
                                 "YOLOv5",
                                 "YOLOv8",
                                 "end-to-end YOLO",
                                 "YOLO-NAS",
                                 "YOLOX",
                                 "Ultralytics RT-DETR",
                                 "Ultralytics RT-DETR"};
  return kNames.at(static_cast<size_t>(layout));
}

ModelFamily RecogniseFamily(std::span<const Tensor> outputs, const ModelHints& hints) {
  const std::optional<Grid> logits = FindGrid(outputs, 3, "logits");
  if (logits && FindGrid(outputs, 3, "pred_boxes")) return RecogniseQueries(*logits, hints);
  // YOLOv7 has rows of seven too, in another order, but takes floats.
  const std::optional<Grid> flat = FindGrid(outputs, 2);
  if (flat && flat->columns == kFlatNumbers && hints.takes_bytes) return {Layout::kFlatRows};
  const std::optional<Grid> grid = FindGrid(outputs, 3);
  // A model with its boxes in a separate output belongs to some other family.
  const bool apart = std::ranges::any_of(outputs, [](const Tensor& output) {
    return output.shape.size() == 3 && std::cmp_equal(output.shape[2], kBoxNumbers) &&
           output.shape[1] > output.shape[2];
  });
  if (const auto family = grid && !apart ? RecogniseOneOutput(*grid, hints) : std::nullopt)
    return *family;
  std::vector<std::string> found(outputs.size());
  std::ranges::transform(outputs, found.begin(), &Tensor::Describe);
  throw std::runtime_error(fmt::format(
      "it is not a detector that Eyelid knows. Its outputs are: {}. For C classes, "
      "expected are: logits and "
      "pred_boxes (DETR, YOLOS, RT-DETR, D-FINE, RF-DETR); [1, N, 5+C] in pixels "
      "(YOLOv5, MegaDetector 5, and YOLOX exported with --decode_in_inference); [1, 4+C, N] or "
      "[1, N, 6] (YOLOv8 and later); [1, N, 4+C] or [1, N, 6] (Ultralytics RT-DETR); or [N, 7] "
      "from an input of bytes (YOLO-NAS)",
      fmt::join(found, "; ")));
}

std::vector<Detection> ReadOutputs(Layout layout, std::span<const Tensor> outputs,
                                   std::span<const Label> labels, float min_score) {
  std::vector<Detection> detections = ReadAll(layout, outputs, labels);
  std::erase_if(detections, [&](const Detection& detection) {
    // Half precision rounds a certainty to a little over 1.
    constexpr float kMaxScore = 1.01F;
    if (detection.score > kMaxScore)
      throw std::runtime_error("the model's scores are not from 0 to 1");
    return detection.score < min_score || labels[detection.label].name.empty();
  });
  const bool raw = layout == Layout::kObjectnessRows || layout == Layout::kGridRows ||
                   layout == Layout::kAnchorColumns;
  return raw ? NonMaximumSuppression(std::move(detections)) : detections;
}

void ClipToPicture(std::vector<Detection>& detections, std::span<const Label> labels) {
  std::erase_if(detections, [&](const Detection& detection) {
    const Box& box = detection.box;
    const bool valid =
        box.width > 0 && box.height > 0 && ShareCovered(box, kWholePicture) >= kMinShareInPicture;
    if (valid || detection.score < labels[detection.label].confidence) return !valid;
    throw std::runtime_error(fmt::format(
        "the teacher is sure of a \"{}\" whose box makes no sense: left {:.3g}, top {:.3g}, width "
        "{:.3g} and height {:.3g}, in fractions of the picture. Its boxes may be in a layout that "
        "Eyelid does not know",
        labels[detection.label].name, box.x, box.y, box.width, box.height));
  });
  for (Detection& detection : detections)
    detection.box = Intersection(detection.box, kWholePicture);
}

}  // namespace eyelid::vision
