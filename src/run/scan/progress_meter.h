#pragma once

#include <map>
#include <mutex>

#include "base/throttle.h"
#include "run/scan/scan.h"

namespace eyelid::run {

// Tells a listener how far a run has got, whichever threads do the work.
class ProgressMeter {
 public:
  // How far one camera's work has got in its current file.
  struct Position {
    const Input* input = nullptr;
    double share = 0;  // The share of the file that has been read.
    std::optional<Time> position;
    Time duration{};
    Time footage{};
    int64_t events = 0;
    bool second_pass = false;
  };

  // The listener must outlive the meter.
  ProgressMeter(ScanListener& listener, const storage::ScanInfo& scan, int64_t bytes_left)
      : listener_(listener),
        done_{.file_number = scan.files_earlier,
              .file_count = scan.files_listed,
              .files_earlier = scan.files_earlier},
        bytes_(static_cast<double>(std::max<int64_t>(bytes_left, 1))) {}

  void Update(const Position& current);
  // Reports that a file has been read, though its events may yet change.
  void OnFileRead(const Position& current);
  void OnFileDone(const storage::FileResult& file);

 private:
  void Add(const Position& current, ScanProgress& progress) const;
  void Report(const Position& current);

  ScanListener& listener_;
  std::mutex mutex_;
  Throttle reporting_{250ms};
  ScanProgress done_;
  double bytes_;
  std::map<const Input*, Position> in_progress_;
};

}  // namespace eyelid::run
