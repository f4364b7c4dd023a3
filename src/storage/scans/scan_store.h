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

// An output folder's database of its scan, from which all the results are written. The class is
// thread-safe. Any error throws std::runtime_error, naming the file, and with the remedy if it is
// damaged.
class ScanStore {
 public:
  static constexpr std::string_view kFileName = ".eyelid-ledger";

  // Opens the store, making it if need be.
  explicit ScanStore(const std::filesystem::path& folder);
  ~ScanStore();
  static bool ExistsIn(const std::filesystem::path& folder);
  // Checks the whole file. Some damage, such as to an index, would otherwise only make files go
  // missing.
  void Verify();

  // Runs `work` as one transaction. No one else sees or makes a change meanwhile, and a kill leaves
  // all of its changes or none.
  void Transaction(const std::function<void()>& work);

  // Returns nothing until a header has been put.
  std::optional<ScanHeader> Header();
  void Put(const ScanHeader& header);

  std::optional<FileRecord> Entry(int64_t id);
  void Put(const FileRecord& entry);
  void Update(const FileKey& key);
  void Erase(int64_t id);
  // Marks all of a camera's complete files as settled.
  void MarkSettled(const std::string& camera);
  // ForEachEntry() goes by camera and then in scanning order, and ForEachFileKey() by id.
  void ForEachEntry(const std::function<void(FileRecord&)>& visit);
  void ForEachFileKey(const std::function<void(FileKey&)>& visit);

  std::vector<ViewRecord> Views(const std::string& camera);
  void Put(const ViewRecord& record);
  // Returns the thumbnails by which a video view is recognised.
  std::vector<Image> Thumbnails(const std::string& camera, int view);
  void PutThumbnails(const std::string& camera, int view, const std::vector<Image>& thumbnails);

 private:
  // Rethrows the current exception, with the file's name if the error is about the file.
  [[noreturn]] void RethrowWithFileName() const;

  std::filesystem::path file_;
  std::recursive_mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace eyelid::storage
