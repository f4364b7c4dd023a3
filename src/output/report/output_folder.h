#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "base/files.h"
#include "storage/events/results.h"

namespace eyelid::output {

// The folder for one scan's results. A manifest lists the files written there, so that a repeat of
// the same scan replaces those, and nothing else is ever replaced or removed. The class is
// thread-safe.
class OutputFolder {
 public:
  enum class ExistingResults : uint8_t { kAnotherScan, kReplace, kKeep };
  // Says what to do with the results in a folder that has the same identity.
  using Inspector = std::function<ExistingResults(const std::filesystem::path&)>;

  // `identity` is equal for two scans only if their results are interchangeable. If `path` holds
  // something else, the constructor takes "path-2" and so on when `may_move`, and otherwise throws
  // std::invalid_argument.
  OutputFolder(const std::filesystem::path& path, bool may_move, std::string_view identity,
               const Inspector& inspect = {});

  // Returns the files that a scan wrote in this folder, if any, as paths relative to it.
  static std::set<std::string> FilesIn(const std::filesystem::path& folder);

  // Removes every file kept from an earlier run that `name_each` does not name.
  void KeepOnly(
      const std::function<void(const std::function<void(const std::string&)>&)>& name_each);

  // Reserves a name that no other file has, as near as can be to "stem.extension".
  std::string Reserve(const std::string& stem, std::string_view extension);
  void Remove(const std::string& reserved);
  // Moves a finished file into place, under its reserved name.
  void Commit(AtomicFile& file);
  // Reserves a name and writes the file. Returns the name.
  std::string Write(const std::string& stem, std::string_view extension, std::string_view content);
  // Writes the report and the other files that describe the whole scan.
  void Publish(const storage::ScanResults& results, const storage::EachFile& files);
  // Marks a scan that cannot publish again. If its summary and report say "running", they are
  // changed to say "interrupted", and why. A file that cannot be rewritten, as on a full disk, is
  // removed.
  void MarkFailed(const std::string& cause);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  // Returns why the folder cannot be used, or an empty string on success.
  std::string TryAcquire(const std::string& header, const Inspector& inspect);
  std::string TakeOver(const std::string& header, ExistingResults action);
  void ResetManifest(const std::string& header);
  void WriteAtomically(const std::string& name, const std::function<void(std::ostream&)>& write);
  void AppendToManifest(const std::string& name);

  std::filesystem::path path_;
  std::unique_ptr<FILE, int (*)(FILE*)> manifest_{nullptr, nullptr};  // Locked while it is open.
  std::mutex mutex_;
  std::set<std::string> reserved_;
};

}  // namespace eyelid::output
