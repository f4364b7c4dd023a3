#include "camera/witness.h"

#include <gtest/gtest.h>

namespace eyelid {
namespace {

TrackChanges Seeing(Kind kind, Stance stance) {
  Sighting sighting;
  sighting.kind = kind;
  sighting.box = {.x = 0.2F, .y = 0.2F, .width = 0.1F, .height = 0.3F};
  sighting.stance = stance;
  sighting.confirmed = true;
  return {.sightings = {sighting}};
}

TEST(Witness, IsBusyUntilAVisitIsClosedAndItsClipIsWhole) {
  Witness witness;
  EXPECT_FALSE(witness.Testify(0s).in_view.has_value());
  witness.Hear(0s, Seeing(Kind::kAnimal, Stance::kMoving));
  witness.Hear(4s, {});
  EXPECT_EQ(witness.Testify(5s).in_view, false);
  EXPECT_TRUE(witness.Testify(6s).busy);
  witness.Hear(6s, {});
  EXPECT_FALSE(witness.Testify(6s).busy);
}

TEST(Witness, StaysForOneWhoWasThereOnWakingButNotForACarOrAKnownStatue) {
  Witness witness;
  witness.Hear(0s, Seeing(Kind::kVehicle, Stance::kUnmoved));
  EXPECT_EQ(witness.Testify(0s).in_view, false);
  witness.Hear(1s, Seeing(Kind::kPerson, Stance::kUnmoved));
  EXPECT_EQ(witness.Testify(1s).in_view, true);
  witness.Hear(61s, Seeing(Kind::kPerson, Stance::kScenery));
  witness.LoseSight();
  witness.Hear(200s, Seeing(Kind::kPerson, Stance::kUnmoved));
  EXPECT_EQ(witness.Testify(200s).in_view, false);

  for (const Time time : {300s, 303s, 400s, 403s}) witness.Hear(time, {});
  witness.Hear(500s, Seeing(Kind::kPerson, Stance::kUnmoved));
  EXPECT_EQ(witness.Testify(500s).in_view, true);
}

}  // namespace
}  // namespace eyelid
