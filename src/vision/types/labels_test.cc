#include "vision/types/labels.h"

#include <gmock/gmock.h>

namespace eyelid::vision {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Label> Labels(std::initializer_list<const char*> names) {
  std::vector<Label> labels;
  for (const char* name : names)
    labels.push_back({.name = name, .kind = KindOf(name), .confidence = 0.8F});
  return labels;
}

Verdict VerdictOn(const LabelFilter& filter, int label, float score) {
  return filter.Apply({.label = label, .score = score}).verdict;
}

TEST(LabelFilter, DefaultsToEveryGroupThatTheTeacherKnows) {
  const LabelFilter filter(Labels({"person", "boat", "bicycle", "chair"}), {});
  EXPECT_EQ(filter.Describe(),
            "person; vehicle (boat, bicycle); no animal, since this teacher has no label that is "
            "known to be one");
  EXPECT_EQ(VerdictOn(filter, 1, 0.8F), Verdict::kFound);
  EXPECT_EQ(VerdictOn(filter, 1, 0.6F), Verdict::kUnsure);
  EXPECT_EQ(VerdictOn(filter, 1, 0.4F), Verdict::kUnwanted);
  EXPECT_EQ(VerdictOn(filter, 3, 1), Verdict::kUnwanted);
}

TEST(LabelFilter, IgnoresCaseAndSpacingInNames) {
  const LabelFilter filter(Labels({"teddy bear", "bear"}), {" Teddy_Bear"});
  EXPECT_EQ(VerdictOn(filter, 0, 1), Verdict::kFound);
  EXPECT_EQ(VerdictOn(filter, 1, 1), Verdict::kUnwanted);
}

TEST(LabelFilter, TakesTheUsersConfidence) {
  EXPECT_EQ(VerdictOn(LabelFilter(Labels({"cat"}), {}, 0.3F), 0, 0.35F), Verdict::kFound);
  EXPECT_THROW(LabelFilter(Labels({"cat"}), {}, 80), std::invalid_argument);
}

TEST(LabelFilter, ListsTheKnownNamesForAnUnknownOne) {
  EXPECT_THAT([] { return LabelFilter(Labels({"", "cat", "chair"}), {"deer"}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("It knows: animal, cat, chair")));
  EXPECT_THROW(LabelFilter(Labels({"chair"}), {}), std::invalid_argument);
}

}  // namespace
}  // namespace eyelid::vision
