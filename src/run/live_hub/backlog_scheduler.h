#pragma once

#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// Decides which of one camera's late questions are still worth the teacher's time.
class BacklogScheduler {
 public:
  enum class Action : uint8_t {
    kDetect,
    kSkip,  // The camera would not have asked, had it known what the hub knows now.
    kDrop,  // It is worth asking, but others nearby will do.
  };
  struct Context {
    Time lag{};
    bool older_gate = false;              // It was chosen without the newest gate.
    const PackedRequest* next = nullptr;  // If that has come.
    bool in_visit = false;
    bool unsettled = false;     // The last answer had someone who is not yet scenery.
    vision::CellMask subjects;  // Where the last answer had them.
    vision::CellMask zone_mask = ~vision::CellMask();
  };

  void SetGate(std::optional<pipeline::Gate> gate);
  // Where the newest gate has judged the question afresh, it is changed to say so.
  Action Decide(pipeline::DetectRequest& request, const Context& now);
  // Takes the time of a frame that has been answered. One that was only tried stands in for none.
  void OnAnswered(Time time) { last_taught_ = time; }

  [[nodiscard]] const std::optional<pipeline::Gate>& gate() const { return gate_; }

 private:
  // Returns its highest score, if the gate can judge it.
  std::optional<float> Rescore(pipeline::DetectRequest& request);
  [[nodiscard]] bool IsAnswered(const pipeline::DetectRequest& request, const Context& now) const;
  Action JudgeLate(pipeline::DetectRequest& request, const Context& now);

  std::optional<pipeline::Gate> gate_;
  std::optional<vision::Network> network_;  // Made when first needed.
  Time last_taught_{};
};

}  // namespace eyelid::run
