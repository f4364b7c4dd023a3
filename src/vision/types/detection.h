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

// Why a fairly confident finding is unwanted, in the cases that matter for training a gate.
enum class RejectReason : uint8_t {
  kNone,
  kOutsideZones,  // It would be a subject in another place.
  kOtherKind,     // Such as a car when only people are wanted. It cannot be a mislabelled subject.
};

// A detection, judged against what the user is looking for.
struct Finding : Detection {
  Kind kind = Kind::kOther;
  Verdict verdict = Verdict::kUnwanted;
  RejectReason reject_reason = RejectReason::kNone;
  // One bit for each of the camera's watched zones that contains the subject's feet.
  uint32_t zones = 0;
};

}  // namespace eyelid::vision
