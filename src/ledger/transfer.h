#pragma once

#include <set>

#include "ledger/ledger.h"
#include "report/output_folder.h"

namespace eyelid {

// Gives a camera the records of another, unless it has its own for that view.
void CopyStations(Ledger& from, const std::string& camera, Ledger& to,
                  const std::string& new_camera,
                  const std::function<void(std::string& picture)>& copy_picture = {});

// Copies what goes with entries from one output folder to another: stations, pictures and clips.
class Transfer {
 public:
  // The arguments must outlive it.
  Transfer(Ledger& from, std::filesystem::path from_folder, Ledger& to, OutputFolder& to_folder)
      : from_(from), from_folder_(std::move(from_folder)), to_(to), to_folder_(to_folder) {}

  // Makes it one of that camera's files, ready to be put in the ledger.
  void Bring(LedgerEntry& entry, const std::string& camera);

 private:
  // Leaves the name empty if the file is gone.
  void CopyMedia(std::string& name);

  Ledger& from_;
  std::filesystem::path from_folder_;
  Ledger& to_;
  OutputFolder& to_folder_;
  std::set<std::string> cameras_;
};

}  // namespace eyelid
