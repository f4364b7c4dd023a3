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

  // A subject's centre must fire. Its edges, and a rim of one cell, may do as they like.
  void AddSubject(const Box& box);
  void Ignore(const Box& box);
};

// The cells that must fire for a subject.
CellMask CentreCells(const Box& box);

enum class ChangeLevel : uint8_t {
  kMild,    // As from leaves or rain.
  kLocal,   // A plain change in a part of the view, such as a subject makes.
  kGlobal,  // A plain change in much of it.
};

enum class Split : uint8_t {
  kTraining,
  kHeldOut,   // Gates are judged on it.
  kWithheld,  // It is too like a held-out one to train on.
};

// A frame that the teacher has seen, as a lesson for the gate.
struct Example {
  // Of video: only what moves, and differs from the background, is a subject.
  static Example OfFrame(std::shared_ptr<const View> view, std::span<const Sighting> sightings,
                         std::span<const Finding> findings = {});
  // Whatever the teacher found is a subject, and nothing else is.
  static Example OfPicture(std::shared_ptr<const View> view, std::span<const Finding> findings);

  // How far the present gate is from being wrong about it, in logits. Negative if it is wrong.
  [[nodiscard]] float Margin() const;
  // Where an empty example teaches the gate to stay quiet although something shows.
  [[nodiscard]] CellMask HardNegativeCells() const;
  [[nodiscard]] bool occupied() const { return !targets.subjects.empty(); }

  std::shared_ptr<const View> view;
  Targets targets;
  std::vector<Box> others;  // Things that the teacher named, of a kind that is not wanted.
  CellMask rejected;        // Where the teacher saw nothing wanted.
  // Those of them in which something showed that it did not name. That may be an oversight, so the
  // buffer keeps them out of the targets until it has seen the same again.
  CellMask unexplained;
  ChangeLevel change_level = ChangeLevel::kMild;
  bool unsure = false;  // It has something in it that may be a subject.
  // It looks empty, but is so near a visit that the teacher may have overlooked someone.
  bool near_visit = false;

  Split split = Split::kTraining;
  int group = 0;        // A visit, a burst or a quiet moment: all of it has one role.
  float weight = 1;     // How many like it there were, for each that was sent.
  CellScores logits{};  // What the present gate says.
  bool trained_on = false;
};

}  // namespace eyelid::vision
