#include "core/zones.h"

#include <gmock/gmock.h>

#include "core/random.h"

namespace eyelid {
namespace {

constexpr int kPerson = 0;
constexpr int kCar = 1;

Wanted Everything() {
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

Finding Standing(const Zoning& zoning, int label, float x, float y, float height = 0.3F) {
  return zoning.Judge(Everything().Judge({label, 1, {x - 0.02F, y - height, 0.04F, height}}));
}

TEST(Zoning, GoesByTheFeetAndNotTheHead) {
  const Zoning zoning({Rectangle("road", {0, 0, 1, 0.5F}, true)}, Everything());
  EXPECT_EQ(Standing(zoning, kPerson, 0.5F, 0.55F).verdict, Verdict::kFound);
  EXPECT_EQ(Standing(zoning, kPerson, 0.5F, 0.45F).dismissal, Dismissal::kOutsideZones);
}

TEST(Zoning, WatchesEachZoneForItsOwnLabelsAndLetsIgnoringWin) {
  const Zoning zoning({Rectangle("drive", {0, 0.5F, 0.6F, 0.5F}, false, {"vehicle"}),
                       Rectangle("yard", {0.4F, 0.5F, 0.6F, 0.5F}),
                       Rectangle("statue", {0.9F, 0.5F, 0.1F, 0.5F}, true, {"person"})},
                      Everything());
  EXPECT_EQ(Standing(zoning, kCar, 0.2F, 0.8F).zones, 0b01);
  EXPECT_EQ(Standing(zoning, kCar, 0.5F, 1).zones, 0b11);  // Cut off by the picture's edge.
  EXPECT_EQ(Standing(zoning, kCar, 0.95F, 0.8F).zones, 0b10);
  EXPECT_EQ(Standing(zoning, kPerson, 0.5F, 0.8F).zones, 0b10);
  for (const auto& [x, y] : {std::pair(0.2F, 0.8F), {0.95F, 0.8F}, {0.5F, 0.4F}}) {
    EXPECT_EQ(Standing(zoning, kPerson, x, y).verdict, Verdict::kUnwanted) << x;
  }
}

TEST(Zoning, RefusesUnknownLabelsAndZonesThatLeaveNothing) {
  const auto refusal = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words));
  };
  EXPECT_THAT([] { Zoning({Rectangle("gate", kWholePicture, false, {"deer"})}, Everything()); },
              refusal(R"(the zone "gate" names "deer")"));
  EXPECT_THAT([] { Zoning({Rectangle("all", kWholePicture, true)}, Everything()); },
              refusal("leave no place"));
}

TEST(Zoning, NeverMasksTheMiddleOfASubjectThatCounts) {
  Random random(1);
  int counted = 0;
  int masked = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const Box area{random.Uniform(0, 0.6F), random.Uniform(0, 0.6F), random.Uniform(0.002F, 0.4F),
                   random.Uniform(0.002F, 0.4F)};
    const Zoning zoning({Rectangle("zone", area)}, Everything());
    for (int subject = 0; subject < 50; ++subject) {
      const Box around = area.Scaled(2);
      const Finding finding =
          Standing(zoning, kPerson, random.Uniform(around.x, around.Right()),
                   random.Uniform(around.y, around.Bottom()), random.Uniform(0.03F, 0.5F));
      const Cells middle = CellsUnder(finding.box.Scaled(0.4F));
      const bool reached = WithinReach(middle, zoning.footholds()).any();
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
}  // namespace eyelid
