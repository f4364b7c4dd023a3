#pragma once

#include <cstdint>

#include "core/box.h"

namespace eyelid {

enum class Kind : uint8_t { kPerson, kVehicle, kAnimal, kOther };

// One box from a teacher.
struct Detection {
  int label = 0;  // An index into that teacher's labels.
  float score = 0;
  Box box;
};

enum class Verdict : uint8_t { kUnwanted, kUnsure, kFound };

// A detection, judged against what the user is looking for.
struct Finding : Detection {
  Kind kind = Kind::kOther;
  Verdict verdict = Verdict::kUnwanted;
};

}  // namespace eyelid
