#pragma once

#include "events/still_events.h"
#include "scan/worktable.h"

namespace eyelid {

// Takes one camera's pictures through its gate, in the order in which they were taken.
//
// A subject is seldom in one picture alone. So each find brings its neighbours and the rest of its
// burst to the teacher, backwards as well as forwards.
class PictureScan {
 public:
  // The table must outlive it.
  explicit PictureScan(Worktable& table) : table_(table), shots_(table.inputs.size()) {}

  // `answer` is the teacher's, if that was asked ahead. Throws if the teacher fails on it.
  void Look(size_t file, const Frame& frame, std::optional<std::vector<Detection>> answer,
            LedgerEntry& entry);
  // Takes note of a picture that an earlier run completed.
  void Skip(size_t file, const LedgerEntry& entry);
  // Takes note of a clip with an event among the pictures.
  void NoteClip(size_t file, const std::optional<WallClock>& start);

  // If an audit has found a miss, gives the retrained gate what was skipped.
  void SecondPass();

 private:
  // All that is kept in memory of each file.
  struct Shot {
    std::optional<Time> taken;
    bool passed_over = false;
    bool owed_a_look = false;  // In a second pass, if there is one.
    bool found = false;
  };

  [[nodiscard]] bool Beside(size_t one, size_t other) const;
  void Note(size_t file, const LedgerEntry& entry);
  void Show(size_t file, const Frame& frame, Still still,
            std::optional<std::vector<Detection>> answer, LedgerEntry& entry);
  void ShowAgain(size_t file, const Still& still);
  void Spread(size_t find);

  Worktable& table_;
  std::vector<Shot> shots_;
  std::map<int, RecentFinds> recent_finds_;  // By view.
  std::optional<size_t> last_find_;
  bool missed_ = false;
  bool to_mend_ = false;
};

}  // namespace eyelid
