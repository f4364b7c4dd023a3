#include "base/json.h"

#include <gtest/gtest.h>

namespace eyelid::inline base {
namespace {

TEST(DumpJson, KeepsListsOfNumbersOnOneLineAndLeavesTextAlone) {
  const Json json = Json::parse(R"({"path": [[1, -2.5], []], "mixed": [3, "[\n4", 5], "n": 6})");
  EXPECT_EQ(Json::parse(DumpJson(json, 1)), json);
  EXPECT_TRUE(DumpJson(json, 1).starts_with("{\n \"path\": [\n  [1, -2.5],\n  []\n ],\n"));
}

}  // namespace
}  // namespace eyelid::inline base
