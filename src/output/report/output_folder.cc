#include "output/report/output_folder.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "base/text.h"
#include "output/report/formats.h"
#include "storage/events/scan_store.h"

namespace eyelid::output {
namespace {

namespace fs = std::filesystem;

// The manifest's first line names its format and the scan. Each further line is a file that we
// wrote.
constexpr std::string_view kManifest = ".eyelid-scan";
constexpr int kManifestFormat = 1;
// The manifest's first line after a scan that sent the teacher nothing. Any other scan may replace
// such a scan.
constexpr std::string_view kEmptyScanHeader = "eyelid 1 nothing";

// After this many files with the same name, numbering jumps ahead, because counting up from 2 would
// take longer each time.
constexpr size_t kMaxCopiesInOrder = 100;

struct Output {
  const char* name;
  void (*write)(const storage::ScanResults&, const storage::EachFile&, std::ostream&);
};
// The summary is written last, so once it says "finished", the other files are finished too.
constexpr std::array<Output, 5> kOutputs = {{{"events.json", WriteEventsJson},
                                             {"events.csv", WriteEventsCsv},
                                             {"detections.json", WriteMegaDetectorJson},
                                             {"report.html", WriteReportPage},
                                             {"summary.json", WriteSummaryJson}}};

bool Occupied(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

[[noreturn]] void CannotWrite(const fs::path& folder) {
  throw std::system_error(errno, std::generic_category(), "cannot write to " + folder.string());
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& path, bool may_move, std::string_view identity,
                           const Inspector& inspect)
    : path_(path) {
  const std::string header =
      fmt::format("eyelid {} {:016x}", kManifestFormat, StableHash(identity));
  for (int attempt = 2;; ++attempt) {
    const std::string refusal = TryAcquire(header, inspect);
    if (refusal.empty()) return;
    if (!may_move) {
      throw std::invalid_argument(
          fmt::format("{} {}. Choose another --out, or move it away", path.string(), refusal));
    }
    path_ = fmt::format("{}-{}", path.string(), attempt);
  }
}

std::set<std::string> OutputFolder::FilesIn(const fs::path& folder) {
  std::ifstream manifest(folder / kManifest);
  std::string line;
  if (!std::getline(manifest, line)) return {};
  std::set<std::string> files;
  for (const Output& output : kOutputs) files.insert(output.name);
  while (std::getline(manifest, line)) {
    const fs::path name = fs::path(line).lexically_normal();
    if (name.has_filename() && name.is_relative() && *name.begin() != "..") files.insert(name);
  }
  return files;
}

std::string OutputFolder::TryAcquire(const std::string& header, const Inspector& inspect) {
  if (Occupied(path_) && !fs::is_directory(path_)) return "is not a folder";
  for (const Output& output : kOutputs) {
    if (!Occupied(path_ / kManifest) && Occupied(path_ / output.name)) {
      return fmt::format("holds a {} that Eyelid did not write", output.name);
    }
  }
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw std::system_error(error, "cannot make the folder " + path_.string());
  manifest_ = {std::fopen((path_ / kManifest).c_str(), "ae"),
               [](FILE* file) { return std::fclose(file); }};
  if (!manifest_) CannotWrite(path_);
  if (flock(fileno(manifest_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return "is in use by another scan";
  }

  std::string earlier;
  std::getline(std::ifstream(path_ / kManifest), earlier);
  // The folder is empty if the earlier scan was stopped before it had written anything.
  const bool empty = !Occupied(path_ / storage::ScanStore::kFileName) &&
                     std::ranges::none_of(FilesIn(path_), [&](const std::string& file) {
                       return Occupied(path_ / file);
                     });
  ExistingResults action = empty || earlier.empty() || earlier == kEmptyScanHeader
                               ? ExistingResults::kReplace
                               : ExistingResults::kAnotherScan;
  try {
    if (earlier == header) action = inspect ? inspect(path_) : ExistingResults::kReplace;
  } catch (const std::exception& failure) {
    MarkFailed(failure.what());  // The previous run may have been killed.
    throw;
  }
  if (action == ExistingResults::kAnotherScan) return "holds the results of a different scan";
  return TakeOver(header, action);
}

std::string OutputFolder::TakeOver(const std::string& header, ExistingResults action) {
  std::error_code error;
  std::set<std::string> files = FilesIn(path_);
  const fs::file_time_type last_written = fs::last_write_time(path_ / kManifest);
  std::set<fs::path> folders;
  for (const std::string& file : files) {
    if (fs::last_write_time(path_ / file, error) > last_written) {
      return fmt::format("holds a {} that has changed since Eyelid wrote it",
                         fs::path(file).filename().string());
    }
    folders.insert((path_ / file).parent_path());
  }
  for (const fs::path& folder : folders) {
    if (fs::is_directory(folder)) RemoveUncommittedFiles(folder);
  }
  if (action == ExistingResults::kKeep) {
    for (const Output& output : kOutputs) files.erase(output.name);
    reserved_ = std::move(files);
    return "";
  }
  fs::remove(path_ / storage::ScanStore::kFileName, error);
  for (const std::string& file : files) fs::remove(path_ / file, error);
  ResetManifest(header);
  return "";
}

void OutputFolder::ResetManifest(const std::string& header) {
  if (ftruncate(fileno(manifest_.get()), 0) != 0) CannotWrite(path_);
  AppendToManifest(header);
}

void OutputFolder::KeepOnly(
    const std::function<void(const std::function<void(const std::string&)>&)>& name_each) {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> orphans = std::exchange(reserved_, {});
  name_each([&](const std::string& name) { reserved_.insert(orphans.extract(name)); });
  for (const std::string& name : orphans) fs::remove(path_ / name);
}

void OutputFolder::AppendToManifest(const std::string& name) {
  if (std::fputs((name + '\n').c_str(), manifest_.get()) < 0 || std::fflush(manifest_.get()) != 0) {
    CannotWrite(path_);
  }
}

std::string OutputFolder::Reserve(const std::string& stem, std::string_view extension) {
  const std::scoped_lock lock(mutex_);
  std::string name = fmt::format("{}.{}", stem, extension);
  for (size_t copy = 2; reserved_.contains(name) || Occupied(path_ / name); ++copy) {
    if (copy == kMaxCopiesInOrder) copy = std::max(copy, reserved_.size());
    name = fmt::format("{}-{}.{}", stem, copy, extension);
  }
  fs::create_directories((path_ / name).parent_path());
  AppendToManifest(name);
  reserved_.insert(name);
  return name;
}

void OutputFolder::Remove(const std::string& reserved) {
  const std::scoped_lock lock(mutex_);
  if (reserved_.erase(reserved) > 0) fs::remove(path_ / reserved);
}

// A file that is newer than the manifest counts as edited by the user. The manifest is touched
// first, so that a kill cannot leave such a file.
void OutputFolder::Commit(AtomicFile& file) {
  futimens(fileno(manifest_.get()), nullptr);
  file.Commit();
}

void OutputFolder::WriteAtomically(const std::string& name,
                                   const std::function<void(std::ostream&)>& write) {
  AtomicFile pending(path_ / name);
  std::ofstream file(pending.path(), std::ios::binary);
  write(file);
  file.close();
  if (!file) CannotWrite(path_ / name);
  Commit(pending);
}

std::string OutputFolder::Write(const std::string& stem, std::string_view extension,
                                std::string_view content) {
  std::string name = Reserve(stem, extension);
  WriteAtomically(name, [&](std::ostream& file) { file << content; });
  return name;
}

void OutputFolder::Publish(const storage::ScanResults& results, const storage::EachFile& files) {
  for (const Output& output : kOutputs)
    WriteAtomically(output.name, [&](std::ostream& file) { output.write(results, files, file); });
  if (results.state == storage::ScanState::kRunning || results.totals.taught > 0) return;
  const std::scoped_lock lock(mutex_);
  ResetManifest(std::string(kEmptyScanHeader));
  for (const std::string& name : reserved_) AppendToManifest(name);
}

void OutputFolder::MarkFailed(const std::string& cause) {
  const std::string notice =
      fmt::format("The scan failed, and its results are incomplete: {}.", cause);
  for (const auto& [name, interrupt] : {std::pair("report.html", InterruptReportPage),
                                        std::pair("summary.json", InterruptSummaryJson)}) {
    const fs::path path = path_ / name;
    std::error_code ignored;
    const fs::file_time_type written = fs::last_write_time(path, ignored);
    // A file that is newer than the manifest has been edited by the user.
    if (written > fs::last_write_time(path_ / kManifest, ignored)) continue;
    try {
      std::string text = ReadFile(path);
      if (!interrupt(notice, text)) continue;
      WriteFile(path, text);
      fs::last_write_time(path, written);
    } catch (const std::exception&) {
      fs::remove(path, ignored);
    }
  }
}

}  // namespace eyelid::output
