#pragma once

#include <map>
#include <mutex>

#include "scan/scan.h"
#include "scan/throttle.h"

namespace eyelid {

// Tells a listener how far a run has got, whichever threads do the work.
class ProgressMeter {
 public:
  // Where one camera's work stands, beyond the files that are done.
  struct Stride {
    const Input* input = nullptr;
    double share = 0;  // Of that file.
    std::optional<Time> position;
    Time duration{};
    Time footage{};
    int64_t events = 0;
    bool second_pass = false;
  };

  // The listener must outlive it.
  ProgressMeter(ScanListener& listener, const ScanHead& scan, int64_t bytes_left)
      : listener_(listener),
        done_{.file_number = scan.files_earlier,
              .file_count = scan.files_listed,
              .files_earlier = scan.files_earlier},
        bytes_(static_cast<double>(std::max<int64_t>(bytes_left, 1))) {}

  void Show(const Stride& stride);
  // The file has been read, though its events may yet change.
  void Pass(const Stride& stride);
  void Conclude(const FileResult& file);

 private:
  void Add(const Stride& stride, ScanProgress& progress) const;
  void Report(const Stride& stride);

  ScanListener& listener_;
  std::mutex mutex_;
  Throttle reporting_{250ms};
  ScanProgress done_;
  double bytes_;
  std::map<const Input*, Stride> under_way_;
};

}  // namespace eyelid
