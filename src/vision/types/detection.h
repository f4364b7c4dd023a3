#pragma once

#include <cstdint>

#include "base/box.h"

namespace eyelid::vision {

enum class Kind : uint8_t { kPerson, kVehicle, kAnimal, kOther };

// One box from a teacher.
struct Detection {
  int label = 0;  // An index into that teacher's labels.
  float score = 0;
  Box box;
};

enum class Verdict : uint8_t { kUnwanted, kUnsure, kFound };

// Why a finding that the teacher is fairly sure of is unwanted, where a gate needs to know.
enum class RejectReason : uint8_t {
  kNone,
  kOutsideZones,  // It would be a subject in another place.
  kOtherKind,     // A car where only people are wanted: it cannot be a misnamed subject.
};

// A detection, judged against what the user is looking for.
struct Finding : Detection {
  Kind kind = Kind::kOther;
  Verdict verdict = Verdict::kUnwanted;
  RejectReason reject_reason = RejectReason::kNone;
  uint32_t zones = 0;  // One bit for each of its camera's watched zones that it stands in.
};

}  // namespace eyelid::vision
