#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "report/results.h"

namespace eyelid {

// Where one scan's results go. A manifest lists the files written there, so that a repeat of the
// same scan replaces those, and nothing else is ever replaced or removed.
class OutputFolder {
 public:
  // `identity` is equal for two scans only if they have the same inputs and options. If `path`
  // holds something else, this takes "path-2" and so on when `may_move`, and otherwise throws
  // std::invalid_argument.
  OutputFolder(const std::filesystem::path& path, bool may_move, std::string_view identity);

  // The files that a scan wrote in this folder, if any did.
  static std::vector<std::filesystem::path> FilesIn(const std::filesystem::path& folder);

  // Reserves a name that no other file has, as near as can be to "stem.extension".
  std::string Reserve(const std::string& stem, std::string_view extension);
  void Remove(const std::string& reserved);
  // Reserves a name and writes the file. Returns the name.
  std::string Write(const std::string& stem, std::string_view extension, std::string_view content);
  // Writes the report and the other files that describe the whole scan.
  void Publish(const ScanResults& results);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  // Returns why the folder cannot be used, or nothing.
  std::string Take(const std::string& header);
  void MarkWritten();
  void List(const std::string& name);

  std::filesystem::path path_;
  std::unique_ptr<FILE, int (*)(FILE*)> manifest_{nullptr, nullptr};  // Locked while it is open.
  std::set<std::string> reserved_;
};

}  // namespace eyelid
