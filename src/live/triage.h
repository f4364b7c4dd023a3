#pragma once

#include "wire/letters.h"

namespace eyelid {

// Decides which of one camera's late questions are still worth the teacher's time.
class Triage {
 public:
  enum class Fate : uint8_t {
    kTeach,
    kSkip,  // The camera would not have asked, had it known what the hub knows now.
    kDrop,  // It is worth asking, but others nearby will do.
  };
  struct Circumstances {
    Time lag{};
    bool older_gate = false;       // It was chosen without the newest gate.
    const Parcel* next = nullptr;  // If that has come.
    bool in_visit = false;
    bool unsettled = false;  // The last answer had someone who is not yet scenery.
    Cells subjects;          // Where the last answer had them.
    Cells footholds = ~Cells();
  };

  void SetGate(std::optional<Gate> gate);
  // Where the newest gate has judged the question afresh, it is changed to say so.
  Fate Judge(Question& question, const Circumstances& now);
  // Takes the time of a frame that has been answered. One that was only tried stands in for none.
  void NoteTaught(Time time) { last_taught_ = time; }

  [[nodiscard]] const std::optional<Gate>& gate() const { return gate_; }

 private:
  // Returns its highest score, if the gate can judge it.
  std::optional<float> Rescore(Question& question);
  [[nodiscard]] bool IsAnswered(const Question& question, const Circumstances& now) const;
  Fate JudgeLate(Question& question, const Circumstances& now);

  std::optional<Gate> gate_;
  std::optional<Network> network_;  // Made when first needed.
  Time last_taught_{};
};

}  // namespace eyelid
