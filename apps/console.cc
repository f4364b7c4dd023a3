#include "apps/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "output/report/formats.h"

namespace eyelid::cli {
namespace {

constexpr Time kTerminalInterval = 100ms;
constexpr Time kLogInterval = 10s;
constexpr int kBarWidth = 12;
constexpr int kDefaultColumns = 80;
// Until this share of the scan is done, start-up would dominate an estimate of the time left.
constexpr double kShareToEstimate = 0.02;

std::string Bar(double share) {
  const auto filled = static_cast<size_t>(std::clamp(share, 0.0, 1.0) * kBarWidth);
  return fmt::format("[{:<{}}] {:3.0f}%", std::string(filled, '='), kBarWidth, 100 * share);
}

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                         : kDefaultColumns;
}

}  // namespace

Console::Console() : terminal_(isatty(STDERR_FILENO) != 0) {}

bool Console::ShouldStop() { return StopRequested(); }

void Console::ShowStatus(const std::string& status) {
  if (Clock::now() - last_status_ < (terminal_ ? kTerminalInterval : kLogInterval)) return;
  last_status_ = Clock::now();
  if (terminal_) {
    fmt::print(stderr, "\r{}\033[K",
               Printable(status.substr(0, std::min(status.find('\n'), TerminalColumns() - 1))));
    status_shown_ = true;
  } else {
    Print(status);
  }
}

void Console::ClearStatus() {
  if (status_shown_) std::fputs("\r\033[K", stderr);
  status_shown_ = false;
}

void Console::Print(const std::string& line) {
  ClearStatus();
  std::fflush(stdout);  // Both streams may go to one pipe, so keep their lines in order.
  fmt::print(stderr, "{}\n", Printable(line));
}

void Console::OnDownload(uintmax_t bytes, uintmax_t total_bytes) {
  if (!downloading_) Print("Downloading the teacher (once).");
  downloading_ = true;
  ShowStatus(fmt::format(
      "{}  {} of {} MB",
      Bar(static_cast<double>(bytes) / static_cast<double>(std::max<uintmax_t>(total_bytes, 1))),
      bytes / 1'000'000, total_bytes / 1'000'000));
}

void Console::OnStart(const storage::ScanInfo& results, const std::filesystem::path& folder) {
  Print(fmt::format("Looking for: {}.", results.looked_for));
  Print(fmt::format("Teacher: {}. Gate kernels: {}.", results.teacher, vision::KernelTarget()));
  Print(fmt::format("{} fills in as the scan goes.", (folder / "report.html").string()));
  if (results.files_earlier > 0)
    Print(fmt::format("Earlier runs have done {} of the {} files.", results.files_earlier,
                      results.files_listed));
  for (const std::string& notice : results.notices) Print("warning: " + notice);
  started_ = Clock::now();
}

void Console::OnProgress(const run::ScanProgress& progress) {
  const double elapsed_s = std::chrono::duration<double>(Clock::now() - started_).count();
  std::string status = Bar(progress.share_done);
  if (progress.second_pass) {
    ShowStatus(fmt::format("{}  second pass {} {}", status,
                           progress.position ? FormatOffset(*progress.position) : "",
                           progress.file));
    return;
  }
  if (progress.file_count > 1)
    status += fmt::format("  {}/{}", progress.file_number, progress.file_count);
  if (progress.position) {
    status += "  " + FormatOffset(*progress.position);
    if (progress.duration > Time{}) status += "/" + FormatOffset(progress.duration);
    status += fmt::format("  {:.1f}x", Seconds(progress.footage_done) / elapsed_s);
  } else {
    status +=
        fmt::format("  {:.1f} files/s",
                    static_cast<double>(progress.file_number - progress.files_earlier) / elapsed_s);
  }
  status += fmt::format("  {} event{}", progress.events, progress.events == 1 ? "" : "s");
  if (progress.share_done >= kShareToEstimate) {
    const double left_s = elapsed_s * (1 - progress.share_done) / progress.share_done;
    status += fmt::format("  {} left", FormatOffset(FromSeconds(left_s)));
  }
  ShowStatus(fmt::format("{}  {}", status, progress.file));
}

void Console::OnFileDone(const storage::FileResult& file) {
  for (const std::string& warning : file.warnings)
    Print(fmt::format("warning: {}: {}", file.name, warning));
  if (!file.failure.empty()) Print(fmt::format("failed: {}: {}", file.name, file.failure));
}

void Console::PrintSummary(const storage::ScanOutcome& outcome) {
  ClearStatus();
  const output::SummaryText text = output::Summarise(outcome.results);
  for (const std::string& line : {text.found, text.details, text.cost, text.pictures, text.misses,
                                  text.recall, text.gate, text.unfinished, outcome.sorted.sentence,
                                  "Report: " + (outcome.folder / "report.html").string()}) {
    if (!line.empty()) fmt::print("{}\n", Printable(line));
  }
}

}  // namespace eyelid::cli
