#include "base/channel.h"

#include <gtest/gtest.h>

#include <thread>

namespace eyelid::inline base {
namespace {

TEST(Channel, KeepsOrderBetweenThreadsAndDrainsAfterClosing) {
  Channel<int> channel(2);
  const std::jthread producer([&] {
    for (int i = 0; i < 1000; ++i) channel.Push(i);
    channel.Close();
  });
  int expected = 0;
  while (const auto item = channel.Pop()) EXPECT_EQ(*item, expected++);
  EXPECT_EQ(expected, 1000);
}

TEST(Channel, ClosingFreesABlockedProducer) {
  Channel<int> channel(1);
  channel.Push(1);
  const std::jthread producer([&] { EXPECT_FALSE(channel.Push(2)); });
  channel.Close();
}

}  // namespace
}  // namespace eyelid::inline base
