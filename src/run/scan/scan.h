#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "run/scan/inputs.h"
#include "run/scan/scan_options.h"
#include "storage/events/results.h"

namespace eyelid::run {

struct ScanProgress {
  std::string_view file;
  int64_t file_number = 0;  // Counted from 1.
  int64_t file_count = 0;
  std::optional<Time> position;  // The position in the file, if it is a video.
  Time duration{};               // Zero if it is not known.
  int64_t files_earlier = 0;     // The number of files that earlier runs completed.
  double share_done = 0;         // The share of this run's work that is done.
  Time footage_done{};
  int64_t events = 0;
  bool second_pass = false;
};

// Receives a scan's progress, and can stop it. Under --jobs, any thread may call ShouldStop(); the
// other calls come one at a time.
class ScanListener {
 public:
  virtual ~ScanListener() = default;
  virtual void OnDownload(uintmax_t /*bytes*/, uintmax_t /*total_bytes*/) {}
  virtual void OnStart(const storage::ScanInfo& /*scan*/, const std::filesystem::path& /*folder*/) {
  }
  virtual void OnProgress(const ScanProgress& /*progress*/) {}
  virtual void OnFileDone(const storage::FileResult& /*file*/) {}
  // The scan calls this between frames. A scan that is stopped still writes what it has found.
  virtual bool ShouldStop() { return false; }
};

// A file that cannot be read is listed in the results, and the rest are scanned. Bad options, a
// teacher that does not load and results that cannot be written throw.
storage::ScanOutcome Scan(const ScanOptions& options, ScanListener& listener);

// These are the steps of Scan(), for callers that supply their own teacher.
Inputs InputsFor(const ScanOptions& options);
std::unique_ptr<vision::Teacher> TeacherFor(const ScanOptions& options, const Inputs& inputs,
                                            ScanListener& listener);
storage::ScanOutcome Scan(const ScanOptions& options, const Inputs& inputs,
                          vision::Teacher& teacher, ScanListener& listener);

}  // namespace eyelid::run
