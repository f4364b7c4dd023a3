#pragma once

#include <functional>
#include <vector>

#include "light/stripes.h"

namespace eyelid {

// A patch of light that is worth following.
struct Glow {
  Box box;
  Pattern pattern = Pattern::kPlain;
};

// Searches a whole picture, given the camera's row rate. The striped come first.
using Discover = std::function<std::vector<Glow>(const Plane&, double row_rate)>;

// Our own way: blobs at four brightnesses, judged by their stripes. It also gives the few
// brightest that have none, so that a user can be told why they were not read.
std::vector<Glow> DiscoverStripes(const Plane& picture, double row_rate);

}  // namespace eyelid
