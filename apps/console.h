#pragma once

#include <chrono>
#include <string>

#include "apps/terminal.h"
#include "run/scan/scan.h"

namespace eyelid::cli {

// Shows a scan's progress on standard error.
class Console : public run::ScanListener {
 public:
  Console();
  ~Console() override { ClearStatus(); }

  void OnDownload(uintmax_t bytes, uintmax_t total_bytes) override;
  void OnStart(const storage::ScanInfo& results, const std::filesystem::path& folder) override;
  void OnProgress(const run::ScanProgress& progress) override;
  void OnFileDone(const storage::FileResult& file) override;
  bool ShouldStop() override;

  void Print(const std::string& line);
  // Prints the summary of a finished scan on standard output.
  void PrintSummary(const storage::ScanOutcome& outcome);

 private:
  using Clock = std::chrono::steady_clock;
  // Redraws the status line on a terminal. If standard error is redirected, prints it now and then.
  void ShowStatus(const std::string& status);
  void ClearStatus();

  bool terminal_;
  bool status_shown_ = false;
  bool downloading_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_status_ = Clock::now();
};

}  // namespace eyelid::cli
