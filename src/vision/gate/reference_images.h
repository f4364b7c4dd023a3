#pragma once

#include <deque>

#include "vision/types/view.h"

namespace eyelid::vision {

// Estimates the background for pictures. The previous picture may be hours old and in another
// light, so each picture is compared with the few recent ones that look most like it.
class ReferenceImages {
 public:
  // Fills in the view's background and temporal noise, from its thumbnail. `number` identifies the
  // picture, which is never used as its own reference.
  void EstimateBackground(int64_t number, View& view) const;
  void Add(int64_t number, const Image& thumbnail);
  // Removes a picture that turned out to hold a subject.
  void Remove(int64_t number);

 private:
  struct Entry {
    int64_t number = 0;
    Image thumbnail;
    CellScores signature;
  };

  std::deque<Entry> entries_;
};

}  // namespace eyelid::vision
