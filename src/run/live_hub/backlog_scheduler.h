#pragma once

#include "run/protocol/wire_messages.h"

namespace eyelid::run {

// Decides which of one camera's late requests are still worth the teacher's time.
class BacklogScheduler {
 public:
  enum class Action : uint8_t {
    kDetect,
    kSkip,  // The camera would not have sent the request, had it known what the hub knows now.
    kDrop,  // The request is useful, but others close to it in time will do.
  };
  struct Context {
    Time lag{};
    bool older_gate = false;              // True if the frame was chosen without the newest gate.
    const PackedRequest* next = nullptr;  // The following request, if it has arrived.
    bool in_visit = false;
    bool unsettled = false;     // True if the last response had a subject that is not yet scenery.
    vision::CellMask subjects;  // The subjects' cells in the last response.
    vision::CellMask zone_mask = ~vision::CellMask();
  };

  void SetGate(std::optional<pipeline::Gate> gate);
  // If the newest gate rescores the request, its fired cells and fail-open reason are updated.
  Action Decide(pipeline::DetectRequest& request, const Context& context);
  // Takes the time of an answered frame. A frame on which the teacher failed does not count, since
  // it cannot stand in for its neighbours.
  void OnAnswered(Time time) { last_answered_ = time; }

  [[nodiscard]] const std::optional<pipeline::Gate>& gate() const { return gate_; }

 private:
  // Scores the request with the newest gate, and returns its highest score. Returns nothing if the
  // gate cannot judge this view.
  std::optional<float> Rescore(pipeline::DetectRequest& request);
  [[nodiscard]] bool IsRedundant(const pipeline::DetectRequest& request,
                                 const Context& context) const;
  Action DecideLate(pipeline::DetectRequest& request, const Context& context);

  std::optional<pipeline::Gate> gate_;
  std::optional<vision::Network> network_;  // Made when first needed.
  Time last_answered_{};
};

}  // namespace eyelid::run
