#include "vision/types/labels.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <stdexcept>

namespace eyelid::vision {
namespace {

// The group names are in the order of Kind.
constexpr std::array<std::string_view, 3> kGroups = {"person", "vehicle", "animal"};
// These lists hold COCO's labels, in both spellings, and the labels that custom models for yards
// and trail cameras most often add.
constexpr std::array kPeople = {"person", "human"};
constexpr std::array kVehicles = {"vehicle",   "bicycle", "car",    "motorcycle", "airplane",
                                  "bus",       "train",   "truck",  "boat",       "motorbike",
                                  "aeroplane", "van",     "tractor"};
constexpr std::array kAnimals = {"animal", "bird",     "cat",   "dog",      "horse",   "sheep",
                                 "cow",    "elephant", "bear",  "zebra",    "giraffe", "badger",
                                 "boar",   "coyote",   "deer",  "fox",      "goat",    "pig",
                                 "rabbit", "raccoon",  "skunk", "squirrel", "wolf"};

// A score from this share of the threshold up to the threshold is unsure: from 0.5 for a teacher
// whose threshold is 0.8.
constexpr float kUnsureShare = 0.625F;

// Drops case, spaces and underscores, so that "Teddy Bear" and "teddy_bear" are one name.
std::string NormaliseLabelName(std::string_view name) {
  std::string normalised;
  for (const unsigned char character : name) {
    if (character != ' ' && character != '_')
      normalised += static_cast<char>(std::tolower(character));
  }
  return normalised;
}

std::string KnownNames(const std::vector<Label>& labels) {
  std::set<std::string_view> names;
  for (const Label& label : labels) {
    if (!label.name.empty()) names.insert(label.name);
    if (label.kind != Kind::kOther) names.insert(kGroups.at(static_cast<size_t>(label.kind)));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Kind KindOf(std::string_view name) {
  const std::string normalised = NormaliseLabelName(name);
  if (std::ranges::find(kPeople, normalised) != kPeople.end()) return Kind::kPerson;
  if (std::ranges::find(kVehicles, normalised) != kVehicles.end()) return Kind::kVehicle;
  if (std::ranges::find(kAnimals, normalised) != kAnimals.end()) return Kind::kAnimal;
  return Kind::kOther;
}

std::vector<std::string_view> BuiltInLabels() {
  std::vector<std::string_view> names(kPeople.begin(), kPeople.end());
  names.insert(names.end(), kVehicles.begin(), kVehicles.end());
  names.insert(names.end(), kAnimals.begin(), kAnimals.end());
  return names;
}

LabelFilter::LabelFilter(std::vector<Label> labels, const std::vector<std::string>& find,
                         std::optional<float> confidence, std::string_view origin)
    : labels_(std::move(labels)), selected_(labels_.size()) {
  if (confidence) {
    if (!(*confidence > 0 && *confidence <= 1)) {
      throw std::invalid_argument(
          fmt::format("--confidence is {}; it must be above 0 and at most 1", *confidence));
    }
    for (Label& label : labels_) label.confidence = *confidence;
  }
  for (const std::string& name : find) {
    if (!Select(name)) {
      throw std::invalid_argument(
          fmt::format("{} names \"{}\", which this teacher does not know. It knows: {}", origin,
                      name, KnownNames(labels_)));
    }
  }
  if (!find.empty()) return;
  std::vector<std::string_view> unknown;
  for (const std::string_view group : kGroups) {
    if (!Select(group)) unknown.push_back(group);
  }
  if (descriptions_.empty()) {
    throw std::invalid_argument(
        fmt::format("this teacher knows no person, vehicle or animal. Choose with --find from: {}",
                    KnownNames(labels_)));
  }
  if (!unknown.empty()) {
    descriptions_.push_back(
        fmt::format("no {}, since this teacher has no label that is known to be one",
                    fmt::join(unknown, " or ")));
  }
}

bool LabelFilter::Select(std::string_view name) {
  const std::string normalised = NormaliseLabelName(name);
  std::vector<std::string_view> members;
  for (size_t i = 0; i < labels_.size(); ++i) {
    const Label& label = labels_[i];
    const bool in_group =
        label.kind != Kind::kOther && kGroups.at(static_cast<size_t>(label.kind)) == normalised;
    if (in_group || (!label.name.empty() && NormaliseLabelName(label.name) == normalised)) {
      selected_[i] = true;
      members.push_back(label.name);
    }
  }
  if (members.empty()) return false;
  const bool by_own_name = members.size() == 1 && NormaliseLabelName(members[0]) == normalised;
  descriptions_.push_back(by_own_name
                              ? std::string(members[0])
                              : fmt::format("{} ({})", normalised, fmt::join(members, ", ")));
  return true;
}

bool LabelFilter::CoversAny(Kind kind) const {
  for (size_t i = 0; i < labels_.size(); ++i) {
    if (selected_[i] && labels_[i].kind == kind) return true;
  }
  return false;
}

Finding LabelFilter::Apply(const Detection& detection) const {
  const Label& label = labels_.at(detection.label);
  const bool sure = detection.score >= label.confidence;
  Finding finding{detection, label.kind};
  if (selected_[detection.label] && detection.score >= label.confidence * kUnsureShare) {
    finding.verdict = sure ? Verdict::kFound : Verdict::kUnsure;
  } else if (sure && label.kind != Kind::kOther && !CoversAny(label.kind)) {
    finding.reject_reason = RejectReason::kOtherKind;
  }
  return finding;
}

std::string LabelFilter::Describe() const {
  return fmt::format("{}", fmt::join(descriptions_, "; "));
}

}  // namespace eyelid::vision
