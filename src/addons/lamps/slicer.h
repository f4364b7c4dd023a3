#pragma once

#include <span>
#include <vector>

#include "addons/lamps/packet.h"

namespace eyelid::addons {

// A stretch of rows over which a lamp was on, or off.
struct Band {
  double start = 0;  // In rows of the profile.
  double rows = 0;
  bool lit = false;
};

// Cuts a profile where it crosses the middle of its local range, in linear light. The first band
// and the last are cut short by the profile's ends.
std::vector<Band> Slice(std::span<const float> profile, double row_rate);

// The packets in those bands. If none fits the row rate, the preamble gives the chips' length.
std::vector<LampPacket> ReadPackets(std::span<const Band> bands, double row_rate);

// For how many rows each was exposed, by how slowly the profile rises and falls.
double ExposureRows(std::span<const float> profile);

}  // namespace eyelid::addons
