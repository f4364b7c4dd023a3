#pragma once

#include <span>
#include <vector>

#include "addons/lamps/packet.h"

namespace eyelid::addons {

// A stretch of rows over which a lamp was on, or off.
struct Band {
  double start = 0;  // The band's first row in the profile, which may be fractional.
  double rows = 0;
  bool lit = false;
};

// Cuts a profile where it crosses the middle of its local range, in linear light. The first band
// and the last are cut short by the profile's ends.
std::vector<Band> Slice(std::span<const float> profile, double row_rate);

// Returns the packets in the bands. If none is found at the given row rate, the length of a chip is
// estimated from the preamble.
std::vector<LampPacket> ReadPackets(std::span<const Band> bands, double row_rate);

// Estimates the exposure time, in rows, from how slowly the profile rises and falls.
double ExposureRows(std::span<const float> profile);

}  // namespace eyelid::addons
