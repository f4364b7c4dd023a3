#pragma once

#include <set>

#include "output/report/output_folder.h"
#include "storage/events/scan_store.h"

namespace eyelid::output {

// Copies the view records of `camera` to `new_camera`, except for views that `new_camera` already
// has.
void CopyViews(storage::ScanStore& from, const std::string& camera, storage::ScanStore& to,
               const std::string& new_camera,
               const std::function<void(std::string& picture)>& copy_picture = {});

// Copies the views, snapshots and clips that file records refer to from one output folder to
// another.
class RecordCopier {
 public:
  // The arguments must outlive the copier.
  RecordCopier(storage::ScanStore& from, std::filesystem::path from_folder, storage::ScanStore& to,
               OutputFolder& to_folder)
      : from_(from), from_folder_(std::move(from_folder)), to_(to), to_folder_(to_folder) {}

  // Copies the entry's media and assigns the entry to `camera`, ready to be put in the destination
  // store.
  void Copy(storage::FileRecord& entry, const std::string& camera);

 private:
  // Sets `name` to the name of the copy, or clears it if the file is gone.
  void CopyMedia(std::string& name);

  storage::ScanStore& from_;
  std::filesystem::path from_folder_;
  storage::ScanStore& to_;
  OutputFolder& to_folder_;
  std::set<std::string> cameras_;
};

}  // namespace eyelid::output
