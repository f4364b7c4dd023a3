#include "ledger/transfer.h"

#include <algorithm>

namespace eyelid {

void CopyStations(Ledger& from, const std::string& camera, Ledger& to,
                  const std::string& new_camera,
                  const std::function<void(std::string& picture)>& copy_picture) {
  const std::vector<StationRecord> own = to.Stations(new_camera);
  for (StationRecord& station : from.Stations(camera)) {
    if (std::ranges::any_of(own, [&](const StationRecord& other) {
          return other.view == station.view && other.gate.medium == station.gate.medium;
        }))
      continue;
    station.camera = new_camera;
    if (copy_picture) copy_picture(station.picture);
    to.Put(station);
    if (station.gate.medium == Medium::kVideo)
      to.PutThumbnails(new_camera, station.view, from.Thumbnails(camera, station.view));
  }
}

void Transfer::CopyMedia(std::string& name) {
  namespace fs = std::filesystem;
  const fs::path path = fs::path(name).lexically_normal();
  // The ledger may be anyone's, and must not reach outside its folder.
  if (!path.has_extension() || !path.is_relative() || *path.begin() == ".." ||
      !fs::is_regular_file(from_folder_ / path)) {
    name.clear();
    return;
  }
  name =
      to_folder_.Reserve(fs::path(path).replace_extension(), path.extension().string().substr(1));
  PendingFile copy(to_folder_.path() / name);
  fs::copy_file(from_folder_ / path, copy.path());
  to_folder_.Commit(copy);
}

void Transfer::Bring(LedgerEntry& entry, const std::string& camera) {
  if (cameras_.insert(entry.card.camera).second)
    CopyStations(from_, entry.card.camera, to_, camera,
                 [&](std::string& picture) { CopyMedia(picture); });
  entry.card.camera = camera;
  for (ReportedEvent& event : entry.file.events) {
    CopyMedia(event.files.snapshot);
    CopyMedia(event.files.clip);
  }
}

}  // namespace eyelid
