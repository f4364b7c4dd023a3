#pragma once

#include <set>

#include "output/report/output_folder.h"
#include "storage/scans/scan_store.h"

namespace eyelid::output {

// Gives a camera the records of another, unless it has its own for that view.
void CopyViews(storage::ScanStore& from, const std::string& camera, storage::ScanStore& to,
               const std::string& new_camera,
               const std::function<void(std::string& picture)>& copy_picture = {});

// Copies what goes with entries from one output folder to another: stations, pictures and clips.
class RecordCopier {
 public:
  // The arguments must outlive it.
  RecordCopier(storage::ScanStore& from, std::filesystem::path from_folder, storage::ScanStore& to,
               OutputFolder& to_folder)
      : from_(from), from_folder_(std::move(from_folder)), to_(to), to_folder_(to_folder) {}

  // Makes it one of that camera's files, ready to be put in the ledger.
  void Copy(storage::FileRecord& entry, const std::string& camera);

 private:
  // Leaves the name empty if the file is gone.
  void CopyMedia(std::string& name);

  storage::ScanStore& from_;
  std::filesystem::path from_folder_;
  storage::ScanStore& to_;
  OutputFolder& to_folder_;
  std::set<std::string> cameras_;
};

}  // namespace eyelid::output
