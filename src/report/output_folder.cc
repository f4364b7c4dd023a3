#include "report/output_folder.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <stdexcept>

#include "core/files.h"
#include "report/formats.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

// Its first line names its format and the scan. Each further line is a file that we wrote.
constexpr std::string_view kManifest = ".eyelid-scan";
constexpr int kManifestFormat = 1;
// For a scan that looked at nothing, which any other may replace.
constexpr std::string_view kFruitlessHeader = "eyelid 1 nothing";

struct Output {
  const char* name;
  std::string (*make)(const ScanResults&);
};
// The summary is last: once it says "finished", the others are too.
constexpr std::array kOutputs = {Output{.name = "events.json", .make = EventsJson},
                                 Output{.name = "events.csv", .make = EventsCsv},
                                 Output{.name = "detections.json", .make = MegaDetectorJson},
                                 Output{.name = "report.html", .make = ReportPage},
                                 Output{.name = "summary.json", .make = SummaryJson}};

// FNV-1a: unlike std::hash, it stays the same from one release to the next.
uint64_t Fingerprint(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

bool Occupied(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

[[noreturn]] void CannotWrite(const fs::path& folder) {
  throw std::system_error(errno, std::generic_category(), "cannot write to " + folder.string());
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& path, bool may_move, std::string_view identity)
    : path_(path) {
  const std::string header =
      fmt::format("eyelid {} {:016x}", kManifestFormat, Fingerprint(identity));
  for (int attempt = 2;; ++attempt) {
    const std::string obstacle = Take(header);
    if (obstacle.empty()) return;
    if (!may_move) {
      throw std::invalid_argument(
          fmt::format("{} {}. Choose another --out, or move it away", path.string(), obstacle));
    }
    path_ = fmt::format("{}-{}", path.string(), attempt);
  }
}

std::vector<fs::path> OutputFolder::FilesIn(const fs::path& folder) {
  std::ifstream manifest(folder / kManifest);
  std::string line;
  if (!std::getline(manifest, line)) return {};
  std::vector<fs::path> files;
  files.reserve(kOutputs.size());
  for (const Output& output : kOutputs) files.push_back(folder / output.name);
  while (std::getline(manifest, line)) {
    const fs::path name = fs::path(line).lexically_normal();
    if (name.has_filename() && name.is_relative() && *name.begin() != "..")
      files.push_back(folder / name);
  }
  return files;
}

std::string OutputFolder::Take(const std::string& header) {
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
  if (!earlier.empty() && earlier != header && earlier != kFruitlessHeader)
    return "holds the results of a different scan";
  const std::vector<fs::path> files = FilesIn(path_);
  const fs::file_time_type last_written = fs::last_write_time(path_ / kManifest);
  for (const fs::path& file : files) {
    if (fs::last_write_time(file, error) > last_written) {
      return fmt::format("holds a {} that has changed since Eyelid wrote it",
                         file.filename().string());
    }
  }
  for (const fs::path& file : files) fs::remove(file, error);
  if (ftruncate(fileno(manifest_.get()), 0) != 0) CannotWrite(path_);
  List(header);
  return "";
}

void OutputFolder::List(const std::string& name) {
  if (std::fputs((name + '\n').c_str(), manifest_.get()) < 0 || std::fflush(manifest_.get()) != 0) {
    CannotWrite(path_);
  }
}

std::string OutputFolder::Reserve(const std::string& stem, std::string_view extension) {
  std::string name = fmt::format("{}.{}", stem, extension);
  for (int copy = 2; reserved_.contains(name) || Occupied(path_ / name); ++copy) {
    name = fmt::format("{}-{}.{}", stem, copy, extension);
  }
  fs::create_directories((path_ / name).parent_path());
  List(name);
  reserved_.insert(name);
  return name;
}

void OutputFolder::Remove(const std::string& reserved) {
  if (reserved_.erase(reserved) > 0) fs::remove(path_ / reserved);
}

void OutputFolder::Publish(const ScanResults& results) {
  for (const Output& output : kOutputs) WriteFile(path_ / output.name, output.make(results));
  if (results.state != ScanState::kRunning && results.frames_taught == 0) {
    if (ftruncate(fileno(manifest_.get()), 0) != 0) CannotWrite(path_);
    List(std::string(kFruitlessHeader));
    for (const std::string& name : reserved_) List(name);
  }
  MarkWritten();
}

std::string OutputFolder::Write(const std::string& stem, std::string_view extension,
                                std::string_view content) {
  std::string name = Reserve(stem, extension);
  WriteFile(path_ / name, content);
  MarkWritten();
  return name;
}

// Any file newer than the manifest is someone's edit.
void OutputFolder::MarkWritten() { futimens(fileno(manifest_.get()), nullptr); }

}  // namespace eyelid
