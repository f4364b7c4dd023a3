#pragma once

#include <memory>
#include <span>
#include <vector>

#include "vision/types/sighting.h"
#include "vision/types/view.h"

namespace eyelid::vision {

// What a gate should say about each cell. Cells in neither set are left out of the loss.
struct Targets {
  CellMask positive;
  CellMask negative = ~CellMask();
  std::vector<Box> subjects;
  std::vector<Box> ignored;

  // The gate must fire on a subject's centre. Its edges, and a rim of one cell, are left out of the
  // loss.
  void AddSubject(const Box& box);
  void Ignore(const Box& box);
};

// The cells that must fire for a subject.
CellMask CentreCells(const Box& box);

enum class ChangeLevel : uint8_t {
  kMild,    // A slight change, as from leaves or rain.
  kLocal,   // A high-contrast change in a part of the view, such as a subject makes.
  kGlobal,  // A high-contrast change in much of the view.
};

enum class Split : uint8_t {
  kTraining,
  kHeldOut,   // Gates are validated on the example.
  kWithheld,  // The example is too like a held-out one to train on.
};

// A frame that the teacher has labelled, as a training example for the gate.
struct Example {
  // Makes an example from video, where only what moves and differs from the background is a
  // subject.
  static Example OfFrame(std::shared_ptr<const View> view, std::span<const Sighting> sightings,
                         std::span<const Finding> findings = {});
  // Makes an example from a picture, where whatever the teacher found is a subject, and nothing
  // else is.
  static Example OfPicture(std::shared_ptr<const View> view, std::span<const Finding> findings);

  // How far the current gate is from being wrong about this example, in logits. The margin is
  // negative if the gate is wrong.
  [[nodiscard]] float Margin() const;
  // The cells in which an empty training example teaches the gate not to fire, although something
  // shows there.
  [[nodiscard]] CellMask HardNegativeCells() const;
  [[nodiscard]] bool occupied() const { return !targets.subjects.empty(); }

  std::shared_ptr<const View> view;
  Targets targets;
  std::vector<Box> others;  // Objects that the teacher detected, of a kind that is not wanted.
  CellMask rejected;        // The cells in which the teacher saw nothing wanted.
  // The rejected cells that show a change for which the teacher gave no box. The teacher may have
  // missed a subject, so the replay buffer keeps these cells out of the targets until the change
  // has recurred.
  CellMask unexplained;
  ChangeLevel change_level = ChangeLevel::kMild;
  bool unsure = false;  // The frame holds something that may be a subject.
  // The frame looks empty, but is so near a visit that the teacher may have missed someone.
  bool near_visit = false;

  Split split = Split::kTraining;
  int group = 0;        // A visit, a burst or a quiet moment. All of a group is in one split.
  float weight = 1;     // How many similar frames this one stands for, since only some are sent.
  CellScores logits{};  // The current gate's scores.
  bool trained_on = false;
};

}  // namespace eyelid::vision
