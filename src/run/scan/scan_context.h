#pragma once

#include <stdexcept>

#include "base/clock.h"
#include "base/thread_pool.h"
#include "run/scan/camera_views.h"
#include "run/scan/progress_meter.h"
#include "run/scan/resume_planner.h"
#include "run/scan/time_window.h"

namespace eyelid::run {

// An error in storing the results. Unlike an error with one input, it ends the scan.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Calls `work`, and rethrows any exception as an OutputError.
template <typename Work>
auto AsOutput(Work work) try {
  return work();
} catch (const std::exception& error) {
  throw OutputError(error.what());
}

// The state that all the cameras of one run share, from any thread.
class ScanContext {
 public:
  // Acquires the output folder. The arguments must outlive the context.
  ScanContext(const ScanOptions& scan_options, const Inputs& all_inputs,
              vision::Teacher& own_teacher, ScanListener& listener);

  // Resumes from any earlier run in the folder, and writes the first results.
  void Start();
  [[nodiscard]] bool Stopped();
  // Ends the run early. `unfinished` is a sentence that says what was left undone.
  void Stop(const std::string& unfinished = {});
  // Records a sentence that says what was left undone, and lets the run continue.
  void ReportUnfinished(const std::string& unfinished);
  void AddCosts(const storage::Costs& costs, std::span<const std::string> notices = {});
  // Returns the teacher's response for a frame that is certain to be sent. Returns nothing if the
  // teacher fails, or if asking early would gain nothing.
  std::optional<std::vector<vision::Detection>> Prefetch(const Input& input,
                                                         const video::Frame& frame);
  // Writes the output files from the scan store, if enough time has passed since they were last
  // written.
  void PublishIfDue();
  storage::ScanResults Finish();

  int64_t NewEventId() { return store.NewEventId(Clock().Now()); }
  // The number of this run in the output folder, counted from 0.
  [[nodiscard]] int run() const { return header_.runs; }

  const ScanOptions options;
  const Inputs& inputs;
  vision::Teacher& teacher;
  const TimeWindow window;
  const vision::LabelFilter wanted;
  const storage::Task task;
  const std::string settings_key;
  // The fields that every camera's history entry in the data folder starts with.
  const storage::ScanHistoryEntry history;
  const std::map<std::string, vision::ZoneFilter> zone_filters;
  const std::vector<CameraFiles> cameras;
  ResumePlanner resume;
  output::OutputFolder folder;
  storage::ScanStore store;
  std::optional<ProgressMeter> meter;
  ThreadPool pool;

 private:
  storage::ScanHeader CurrentHeader();

  ScanListener& listener_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::atomic<bool> stopped_ = false;
  std::mutex header_mutex_;
  storage::ScanHeader header_;
  std::string unfinished_;
  std::mutex publishing_mutex_;
  Throttle publishing_{5s, 100};  // Publishing is throttled because it blocks every job.
};

}  // namespace eyelid::run
