#include "vision/detect/class_names.h"

#include <gmock/gmock.h>

namespace eyelid::vision {
namespace {

TEST(ClassNames, AreTheSameHoweverTheFileIsSaved) {
  for (const char* text :
       {"deer\nred fox\n", "\ufeffdeer \r\nred fox\r\n\r\n", "deer\rred fox",
        "# Mine\n\"deer\",\n\"red fox\",\n", "deer, red fox\n", "1  red fox\n0  deer\n",
        "0: deer\n1: 'red fox'", "0;deer\n1;red fox", R"(["deer", "red fox"])",
        R"({"id2label": {"1": "red fox", "0": "deer"}})"})
    EXPECT_EQ(ParseNames(text), (ClassNames{"deer", "red fox"})) << text;
  EXPECT_EQ(ParseNames("0 person\n2 car"), (ClassNames{"person", "", "car"}));
}

TEST(ClassNames, ThatCouldBeMisnumberedAreRefused) {
  for (const char* text : {"id,name\n0,deer", "0 deer\n0 fox", "999999 deer", R"({"deer": 0})"})
    EXPECT_THROW(ParseNames(text), std::runtime_error) << text;
}

TEST(ClassNames, AreReadFromAYolosMetadata) {
  const ClassNames names = {"animal", "Cooper's hawk", "4x4"};
  EXPECT_EQ(ParsePythonNames(R"({0: 'animal', 1: "Cooper's hawk", 2: '4x4'})"), names);
  EXPECT_EQ(ParsePythonNames(R"(['animal', "Cooper's hawk", '4x4'])"), names);
  EXPECT_EQ(ParsePythonNames(R"({"0": "animal", "1": "Cooper's hawk", "2": "4x4"})"), names);
}

TEST(ClassNames, OfCocoAreInBothNumberings) {
  EXPECT_EQ(CocoNames().size(), 80);
  EXPECT_EQ(CocoNames().at(16), "dog");
  EXPECT_EQ(CocoNamesById().at(18), "dog");
  EXPECT_EQ(CocoNamesById().at(90), "toothbrush");
}

}  // namespace
}  // namespace eyelid::vision
