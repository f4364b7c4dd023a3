#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/sighting.h"
#include "track/tracker.h"

namespace eyelid {

// What a gate should say about each cell. Cells in neither set are left out of the loss.
struct Targets {
  Cells fire;
  Cells quiet = ~Cells();

  // A subject's centre must fire. Its edges, and a rim of one cell, may do as they like.
  void AddSubject(const Box& box);
  void Ignore(const Box& box);
};

// A frame that the teacher has seen, as a lesson for the gate.
struct Example {
  Example(std::shared_ptr<const View> seen, std::span<const Sighting> sightings);

  // Whether a gate that fires on these cells is wrong about this frame.
  [[nodiscard]] bool Contradicts(const Cells& fired) const;
  [[nodiscard]] bool occupied() const { return !subjects.empty(); }

  std::shared_ptr<const View> view;
  std::vector<Box> subjects;
  std::vector<Box> scenery;
  Targets targets;
  bool unsure = false;  // It has something in it that moves, which may be a subject.
  // It looks empty, but is so near a visit that the teacher may have overlooked someone.
  bool doubtful = false;
  // How far the present gate is from being wrong about it, in logits.
  float certainty = 0;
};

}  // namespace eyelid
