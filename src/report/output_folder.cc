#include "report/output_folder.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <sstream>
#include <stdexcept>

#include "core/files.h"
#include "report/formats.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

// Its first line names its format and the scan. Each further line is a file that we wrote.
constexpr std::string_view kManifest = ".eyelid-scan";
constexpr int kManifestFormat = 1;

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

bool OutputFolder::HoldsResults(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / kManifest, unreadable);
}

std::string OutputFolder::Take(const std::string& header) {
  if (Occupied(path_) && !fs::is_directory(path_)) return "is not a folder";
  for (const Output& output : kOutputs) {
    if (!HoldsResults(path_) && Occupied(path_ / output.name)) {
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

  std::istringstream lines(ReadFile(path_ / kManifest));
  std::string line;
  if (std::getline(lines, line) && line != header) return "holds the results of a different scan";
  while (std::getline(lines, line)) {
    const fs::path name = fs::path(line).lexically_normal();
    if (name.has_filename() && name.is_relative() && *name.begin() != "..")
      fs::remove(path_ / name, error);
  }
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
}

}  // namespace eyelid
