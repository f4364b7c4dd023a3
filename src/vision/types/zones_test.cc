#include "vision/types/zones.h"

#include <gmock/gmock.h>

#include "base/random.h"

namespace eyelid::vision {
namespace {

constexpr int kPerson = 0;
constexpr int kCar = 1;

LabelFilter Everything() {
  return {{{"person", Kind::kPerson, 0.8F}, {"car", Kind::kVehicle, 0.8F}}, {}};
}

Zone Rectangle(const std::string& name, const Box& box, bool ignore = false,
               std::vector<std::string> labels = {}) {
  return {
      name,
      {{box.x, box.y}, {box.Right(), box.y}, {box.Right(), box.Bottom()}, {box.x, box.Bottom()}},
      ignore,
      std::move(labels)};
}

Finding FindingAt(const ZoneFilter& zone_filter, int label, float x, float y, float height = 0.3F) {
  return zone_filter.Apply(Everything().Apply({label, 1, {x - 0.02F, y - height, 0.04F, height}}));
}

TEST(ZoneFilter, GoesByTheFeetAndNotTheHead) {
  const ZoneFilter zone_filter({Rectangle("road", {0, 0, 1, 0.5F}, true)}, Everything());
  EXPECT_EQ(FindingAt(zone_filter, kPerson, 0.5F, 0.55F).verdict, Verdict::kFound);
  EXPECT_EQ(FindingAt(zone_filter, kPerson, 0.5F, 0.45F).reject_reason,
            RejectReason::kOutsideZones);
}

TEST(ZoneFilter, WatchesEachZoneForItsOwnLabelsAndLetsIgnoringWin) {
  const ZoneFilter zone_filter({Rectangle("drive", {0, 0.5F, 0.6F, 0.5F}, false, {"vehicle"}),
                                Rectangle("yard", {0.4F, 0.5F, 0.6F, 0.5F}),
                                Rectangle("statue", {0.9F, 0.5F, 0.1F, 0.5F}, true, {"person"})},
                               Everything());
  EXPECT_EQ(FindingAt(zone_filter, kCar, 0.2F, 0.8F).zones, 0b01);
  // The picture's edge cuts this car off.
  EXPECT_EQ(FindingAt(zone_filter, kCar, 0.5F, 1).zones, 0b11);
  EXPECT_EQ(FindingAt(zone_filter, kCar, 0.95F, 0.8F).zones, 0b10);
  EXPECT_EQ(FindingAt(zone_filter, kPerson, 0.5F, 0.8F).zones, 0b10);
  for (const auto& [x, y] : {std::pair(0.2F, 0.8F), {0.95F, 0.8F}, {0.5F, 0.4F}}) {
    EXPECT_EQ(FindingAt(zone_filter, kPerson, x, y).verdict, Verdict::kUnwanted) << x;
  }
}

TEST(ZoneFilter, RefusesUnknownLabelsAndZonesThatLeaveNothing) {
  const auto refusal = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words));
  };
  EXPECT_THAT([] { ZoneFilter({Rectangle("gate", kWholePicture, false, {"deer"})}, Everything()); },
              refusal(R"(the zone "gate" names "deer")"));
  EXPECT_THAT([] { ZoneFilter({Rectangle("all", kWholePicture, true)}, Everything()); },
              refusal("leave no place"));
}

TEST(ZoneFilter, NeverMasksTheMiddleOfASubjectThatCounts) {
  Random random(1);
  int counted = 0;
  int masked = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const Box area{random.Uniform(0, 0.6F), random.Uniform(0, 0.6F), random.Uniform(0.002F, 0.4F),
                   random.Uniform(0.002F, 0.4F)};
    const ZoneFilter zone_filter({Rectangle("zone", area)}, Everything());
    for (int subject = 0; subject < 50; ++subject) {
      const Box around = area.Scaled(2);
      const Finding finding =
          FindingAt(zone_filter, kPerson, random.Uniform(around.x, around.Right()),
                    random.Uniform(around.y, around.Bottom()), random.Uniform(0.03F, 0.5F));
      const CellMask middle = CellsUnder(finding.box.Scaled(0.4F));
      const bool reached = CellsNearZones(middle, zone_filter.zone_mask()).any();
      masked += middle.any() && !reached ? 1 : 0;
      if (finding.verdict != Verdict::kFound || finding.box.y < 0) continue;
      ++counted;
      EXPECT_TRUE(reached);
    }
  }
  EXPECT_GT(counted, 200);
  EXPECT_GT(masked, 100);
}

}  // namespace
}  // namespace eyelid::vision
