#pragma once

#include <stdexcept>

#include "base/thread_pool.h"
#include "run/scan/camera_views.h"
#include "run/scan/progress_meter.h"
#include "run/scan/resume_planner.h"
#include "run/scan/time_window.h"

namespace eyelid::run {

// Trouble with the results, which unlike trouble with one input ends the scan.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Makes whatever goes wrong with this an OutputError.
template <typename Work>
auto AsOutput(Work work) try {
  return work();
} catch (const std::exception& error) {
  throw OutputError(error.what());
}

// What all the cameras of one run share, on any thread.
class ScanContext {
 public:
  // Takes the output folder. The arguments must outlive it.
  ScanContext(const ScanOptions& scan_options, const Inputs& all_inputs,
              vision::Teacher& own_teacher, ScanListener& listener);

  // Goes on from any earlier run in the folder, and writes the first results.
  void Start();
  [[nodiscard]] bool Stopped();
  // Ends the run early. `unfinished` says what it leaves, in a sentence.
  void Stop(const std::string& unfinished = {});
  // The same, but the run goes on with the rest.
  void ReportUnfinished(const std::string& unfinished);
  void AddCosts(const storage::Costs& costs, std::span<const std::string> notices = {});
  // The teacher's answer, for a frame that it is sure to be shown. Nothing if it fails, or if
  // asking early would gain nothing.
  std::optional<std::vector<vision::Detection>> Prefetch(const Input& input,
                                                         const video::Frame& frame);
  // Writes the results as the ledger has them, now and then.
  void PublishIfDue();
  storage::ScanResults Finish();

  // Counted from 0, in this folder.
  [[nodiscard]] int run() const { return head_.runs; }

  const ScanOptions options;
  const Inputs& inputs;
  vision::Teacher& teacher;
  const TimeWindow window;
  const vision::LabelFilter wanted;
  const storage::Task task;
  const std::string settings_key;
  const storage::ScanHistoryEntry
      history;  // What each camera's entry in the data folder begins with.
  const std::map<std::string, vision::ZoneFilter> zone_filters;
  const std::vector<CameraFiles> cameras;
  ResumePlanner resume;
  output::OutputFolder folder;
  storage::ScanStore store;
  std::optional<ProgressMeter> meter;
  ThreadPool pool;

 private:
  storage::ScanHeader Head();

  ScanListener& listener_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::atomic<bool> stopped_ = false;
  std::mutex head_mutex_;
  storage::ScanHeader head_;
  std::string left_;
  std::mutex publishing_mutex_;
  Throttle publishing_{5s, 100};  // Every job waits for it.
};

}  // namespace eyelid::run
