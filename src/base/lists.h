#pragma once

#include <algorithm>
#include <vector>

namespace eyelid::inline base {

template <typename Item>
void AddOnce(const Item& item, std::vector<Item>& list) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

}  // namespace eyelid::inline base
