#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/sighting.h"
#include "core/view.h"

namespace eyelid {

// What a gate should say about each cell. Cells in neither set are left out of the loss.
struct Targets {
  Cells fire;
  Cells quiet = ~Cells();

  // A subject's centre must fire. Its edges, and a rim of one cell, may do as they like.
  void AddSubject(const Box& box);
  void Ignore(const Box& box);
};

enum class Disturbance : uint8_t {
  kMild,      // As from leaves or rain.
  kStark,     // A plain change in a part of the view, such as a subject makes.
  kUpheaval,  // A plain change in much of it.
};

// A frame that the teacher has seen, as a lesson for the gate.
struct Example {
  Example(std::shared_ptr<const View> seen, std::span<const Sighting> sightings);

  // How far the present gate is from being wrong about it, in logits. Negative if it is wrong.
  [[nodiscard]] float Certainty() const;
  [[nodiscard]] bool occupied() const { return !subjects.empty(); }

  std::shared_ptr<const View> view;
  std::vector<Box> subjects;

  Targets targets;
  Cells rejected;  // Where the teacher saw nothing.
  // Those of them in which something showed. That may be the teacher's oversight, so the buffer
  // keeps them out of the targets until it has seen the same again.
  Cells unexplained;
  Disturbance disturbance = Disturbance::kMild;
  bool unsure = false;  // It has something in it that moves, which may be a subject.
  // It looks empty, but is so near a visit that the teacher may have overlooked someone.
  bool doubtful = false;
  // What the present gate says. For the gate that sent it, only the signs are known.
  CellScores logits{};
  bool trained_on = false;
};

}  // namespace eyelid
