#pragma once

#include <chrono>
#include <string>

#include "apps/terminal.h"
#include "run/scan/scan.h"

namespace eyelid::cli {

// Shows a scan on standard error.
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
  // The closing lines, on standard output.
  void PrintSummary(const storage::ScanOutcome& outcome);

 private:
  using Clock = std::chrono::steady_clock;
  // One line that a terminal redraws, and that a log gets now and then.
  void ShowStatus(const std::string& status);
  void ClearStatus();

  bool terminal_;
  bool status_shown_ = false;
  bool downloading_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_status_ = Clock::now();
};

}  // namespace eyelid::cli
