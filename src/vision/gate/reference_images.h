#pragma once

#include <deque>

#include "vision/types/view.h"

namespace eyelid::vision {

// The background for pictures. The last one may be hours old and in another light, so each picture
// is set against the few recent ones that look most like it.
class ReferenceImages {
 public:
  // Fills in the background and restlessness for the thumbnail of picture `number`.
  void EstimateBackground(int64_t number, View& view) const;
  void Add(int64_t number, const Image& thumbnail);
  // For a picture that turned out to hold a subject.
  void Remove(int64_t number);

 private:
  struct Entry {
    int64_t number = 0;
    Image thumbnail;
    CellScores outline;
  };

  std::deque<Entry> pages_;
};

}  // namespace eyelid::vision
