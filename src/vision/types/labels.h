#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vision/types/detection.h"

namespace eyelid::vision {

// One class of object that a teacher can detect.
struct Label {
  std::string name;  // Empty for a slot that the teacher never uses.
  Kind kind = Kind::kOther;
  float confidence = 0;  // The teacher's own score threshold for this label.
};

// Returns a label's kind. It knows the group names, COCO's and MegaDetector's labels, and a few
// more.
Kind KindOf(std::string_view name);
// Returns the names that KindOf puts in a group.
std::vector<std::string_view> BuiltInLabels();

// What the user is looking for, among one teacher's labels.
class LabelFilter {
 public:
  // `find` holds labels or groups; empty means every group that the teacher knows. Throws
  // std::invalid_argument, listing the known names, for any other name. `origin` is what that
  // message calls the list.
  LabelFilter(std::vector<Label> labels, const std::vector<std::string>& find,
              std::optional<float> confidence = std::nullopt, std::string_view origin = "--find");

  [[nodiscard]] Finding Apply(const Detection& detection) const;
  [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
  [[nodiscard]] bool Covers(int label) const { return selected_.at(label); }
  // Describes the selection, for example "person; animal (cat, dog)".
  [[nodiscard]] std::string Describe() const;

 private:
  bool Select(std::string_view name);
  [[nodiscard]] bool CoversAny(Kind kind) const;

  std::vector<Label> labels_;
  std::vector<bool> selected_;
  std::vector<std::string> descriptions_;
};

}  // namespace eyelid::vision
