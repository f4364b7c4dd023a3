#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>

#include "ledger/records.h"

namespace SQLite {
class Database;
}

namespace eyelid {

// An output folder's record of its scan, from which all its results are written. Threads may share
// it. Any trouble throws std::runtime_error, naming the file, and with the remedy if it is damaged.
class Ledger {
 public:
  // Makes it if need be.
  explicit Ledger(const std::filesystem::path& folder);
  ~Ledger();
  static bool ExistsIn(const std::filesystem::path& folder);
  // Reads it all. Some damage, as to an index, would otherwise only make files go missing.
  void Verify();

  // No one else sees or makes a change meanwhile, and a kill leaves all of these or none.
  void Together(const std::function<void()>& work);

  // Nothing, until one is put.
  std::optional<LedgerHead> Head();
  void Put(const LedgerHead& head);

  std::optional<LedgerEntry> Entry(int64_t id);
  void Put(const LedgerEntry& entry);
  void Update(const FileCard& card);
  void Erase(int64_t id);
  // Marks all of a camera's complete files so.
  void Settle(const std::string& camera);
  // By camera, and then as they are scanned.
  void ForEachEntry(const std::function<void(LedgerEntry&)>& visit);
  void ForEachCard(const std::function<void(FileCard&)>& visit);

  std::vector<StationRecord> Stations(const std::string& camera);
  void Put(const StationRecord& station);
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

}  // namespace eyelid
