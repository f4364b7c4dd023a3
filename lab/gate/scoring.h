#pragma once

#include <array>
#include <vector>

#include "storage/events/results.h"

namespace eyelid::lab {

// Three or more occupied frames with no gap over two seconds, or one picture with a subject.
struct Visit {
  size_t file = 0;
  std::vector<Time> frames;
  float height = 0;  // The height of its tallest box, as a share of the picture's height.
};

// The teacher's findings in every analysed frame, from a scan with the gate off.
class Reference {
 public:
  // A frame is occupied if the teacher is sure of something wanted in it that is not scenery. With
  // `by_kind`, a dog that comes during a person's visit makes a visit of its own.
  explicit Reference(storage::FullResults results, bool by_kind = false);

  [[nodiscard]] const storage::FullResults& results() const { return results_; }
  [[nodiscard]] const std::vector<Visit>& visits() const { return visits_; }
  // Returns whether `time` is more than two seconds from every occupied frame.
  [[nodiscard]] bool IsQuiet(size_t file, Time time) const;

 private:
  storage::FullResults results_;
  std::vector<Visit> visits_;
  std::vector<std::vector<Time>> occupied_;  // The times of the occupied frames in each file.
};

struct Ratio {
  int64_t part = 0;
  int64_t whole = 0;

  void Add(bool counts) { *this += {.part = counts ? 1 : 0, .whole = 1}; }
  Ratio& operator+=(const Ratio& other);
  // Returns NaN if both counts are zero.
  [[nodiscard]] double Share() const {
    return static_cast<double>(part) / static_cast<double>(whole);
  }
};

// Visits are grouped by height, and these are the groups' upper limits.
inline constexpr std::array kSizeLimits = {0.05F, 0.125F, 0.33F, 1.0F};

struct Score {
  Ratio caught;  // A visit is caught if the teacher was shown one of its frames.
  std::array<Ratio, kSizeLimits.size()> caught_by_size;
  // The time from each caught visit's first frame to the first that the teacher saw, ascending.
  std::vector<Time> delays;
  int64_t calls = 0;
  Ratio quiet_calls;

  // These compare the scan's events in video with the reference's.
  int64_t splits = 0;
  int64_t merges = 0;
  // The errors are means over the events that match one to one.
  double start_error_s = 0;
  double end_error_s = 0;

  [[nodiscard]] Time WorstDelay() const { return delays.empty() ? Time{} : delays.back(); }
};

// `results` must come from a scan of the same files as the reference.
Score ScoreScan(const Reference& reference, const storage::FullResults& results);

}  // namespace eyelid::lab
