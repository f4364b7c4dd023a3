#pragma once

#include "camera/auditor.h"
#include "camera/policy.h"

namespace eyelid {

// Eyelid's rules for when to ask about a picture. docs/pictures.md explains them.
class PictureAsking : public Policy {
 public:
  // Unless `may_skip`, every picture is sent. `auditor` must outlive this.
  PictureAsking(bool may_skip, Auditor& auditor) : may_skip_(may_skip), auditor_(auditor) {}

  std::optional<Decision> Decide(const Situation& now) override;

 private:
  bool may_skip_;
  Auditor& auditor_;
};

}  // namespace eyelid
