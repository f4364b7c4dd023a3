#pragma once

#include <optional>
#include <vector>

#include "core/sighting.h"

namespace eyelid {

// What a camera that may sleep knows of its view.
struct Testimony {
  std::optional<bool> in_view;  // Nothing if it cannot tell.
  bool busy = false;            // To sleep now would cut a visit or its clip short.
  bool overdue = false;         // It is the hub that keeps it from telling.
};

// Works that out from the teacher's answers.
class Witness {
 public:
  // Until the next answer, it cannot tell.
  void LoseSight();
  void Hear(Time time, const TrackChanges& changes);
  [[nodiscard]] Testimony Testify(Time now) const;

 private:
  struct Statue {
    Box place;
    int times_missed = 0;  // In a row.
  };

  [[nodiscard]] bool IsStatue(const Box& box) const;
  [[nodiscard]] bool IsVisitor(const Sighting& sighting) const;
  void NoteStatues(const TrackChanges& changes);

  std::optional<bool> in_view_;
  std::optional<Span> empty_;  // The times of the latest answers, if they found nobody.
  std::optional<Time> last_in_view_;
  // Each wake has a new tracker, which would take a statue for someone who has just come.
  std::vector<Statue> statues_;
};

}  // namespace eyelid
