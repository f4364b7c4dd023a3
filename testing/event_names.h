#pragma once

#include <vector>

#include "pipeline/events/subject.h"

namespace eyelid::test {

// Names for a made-up log: one label for each vision::Kind, in that order, and three zones.
inline pipeline::Names KindNames() {
  static const std::vector<vision::Label> kLabels = {{"person", vision::Kind::kPerson},
                                                     {"car", vision::Kind::kVehicle},
                                                     {"dog", vision::Kind::kAnimal}};
  static const std::vector<vision::Zone> kZones = {
      {.name = "path"}, {.name = "porch"}, {.name = "street"}};
  return {kLabels, kZones};
}

}  // namespace eyelid::test
