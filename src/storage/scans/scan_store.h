#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>

#include "storage/scans/records.h"

namespace SQLite {
class Database;
}

namespace eyelid::storage {

// An output folder's record of its scan, from which all its results are written. Threads may share
// it. Any trouble throws std::runtime_error, naming the file, and with the remedy if it is damaged.
class ScanStore {
 public:
  static constexpr std::string_view kFileName = ".eyelid-ledger";

  // Makes it if need be.
  explicit ScanStore(const std::filesystem::path& folder);
  ~ScanStore();
  static bool ExistsIn(const std::filesystem::path& folder);
  // Reads it all. Some damage, as to an index, would otherwise only make files go missing.
  void Verify();

  // No one else sees or makes a change meanwhile, and a kill leaves all of these or none.
  void Transaction(const std::function<void()>& work);

  // Nothing, until one is put.
  std::optional<ScanHeader> Header();
  void Put(const ScanHeader& head);

  std::optional<FileRecord> Entry(int64_t id);
  void Put(const FileRecord& entry);
  void Update(const FileKey& card);
  void Erase(int64_t id);
  // Marks all of a camera's complete files so.
  void MarkSettled(const std::string& camera);
  // By camera, and then as they are scanned.
  void ForEachEntry(const std::function<void(FileRecord&)>& visit);
  void ForEachFileKey(const std::function<void(FileKey&)>& visit);

  std::vector<ViewRecord> Views(const std::string& camera);
  void Put(const ViewRecord& view_state);
  // The thumbnails by which a view in video is known.
  std::vector<Image> Thumbnails(const std::string& camera, int view);
  void PutThumbnails(const std::string& camera, int view, const std::vector<Image>& thumbnails);

 private:
  // Throws the exception that is being handled again, with the file's name if it is about the file.
  [[noreturn]] void Explain() const;

  std::filesystem::path file_;
  std::recursive_mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace eyelid::storage
