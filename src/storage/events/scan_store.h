#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>

#include "storage/events/event_ids.h"
#include "storage/events/records.h"

namespace SQLite {
class Database;
}

namespace eyelid::storage {

class EventTables;

// An output folder's database of its scan, from which all the results are written. The class is
// thread-safe. Any error throws std::runtime_error, naming the file, and with the remedy if it is
// damaged.
class ScanStore {
 public:
  static constexpr std::string_view kFileName = ".eyelid-ledger";

  // A store in an earlier format is migrated in place to be written, and in a copy to be read.
  enum class Access : uint8_t { kRead, kWrite };

  // Opens the store, making it if need be.
  explicit ScanStore(const std::filesystem::path& folder, Access access = Access::kWrite);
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

  std::optional<FileRecord> Entry(int64_t id, FileParts parts = kWholeFile);
  // Call this within a transaction. If an event has moved to another file, both must be put in it.
  void Put(const FileRecord& entry);
  void Update(const FileKey& key);
  void Erase(int64_t id);
  int64_t NewEventId(Time now) { return ids_.Next(now); }
  // Gives new ids to those of another store's events whose ids this store has used.
  void RenumberTakenIds(std::span<pipeline::Event> events);
  // Marks all of a camera's complete files as settled.
  void MarkSettled(const std::string& camera);
  // ForEachEntry() goes by camera and then in scanning order, and ForEachFileKey() by id.
  void ForEachEntry(FileParts parts, const std::function<void(FileRecord&)>& visit);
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
  std::unique_ptr<EventTables> tables_;
  std::vector<vision::Label> labels_;  // The labels in the header.
  EventIds ids_;
};

}  // namespace eyelid::storage
