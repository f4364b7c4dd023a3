#include "output/results/record_copier.h"

#include <algorithm>

namespace eyelid::output {

void CopyViews(storage::ScanStore& from, const std::string& camera, storage::ScanStore& to,
               const std::string& new_camera,
               const std::function<void(std::string& picture)>& copy_picture) {
  const std::vector<storage::ViewRecord> own = to.Views(new_camera);
  for (storage::ViewRecord& record : from.Views(camera)) {
    if (std::ranges::any_of(own, [&](const storage::ViewRecord& other) {
          return other.view == record.view && other.gate.medium == record.gate.medium;
        }))
      continue;
    record.camera = new_camera;
    if (copy_picture) copy_picture(record.picture);
    to.Put(record);
    if (record.gate.medium == vision::Medium::kVideo)
      to.PutThumbnails(new_camera, record.view, from.Thumbnails(camera, record.view));
  }
}

void RecordCopier::CopyMedia(std::string& name) {
  namespace fs = std::filesystem;
  const fs::path path = fs::path(name).lexically_normal();
  // The scan store is untrusted, so its paths must not reach outside its folder.
  if (!path.has_extension() || !path.is_relative() || *path.begin() == ".." ||
      !fs::is_regular_file(from_folder_ / path)) {
    name.clear();
    return;
  }
  name =
      to_folder_.Reserve(fs::path(path).replace_extension(), path.extension().string().substr(1));
  AtomicFile copy(to_folder_.path() / name);
  fs::copy_file(from_folder_ / path, copy.path());
  to_folder_.Commit(copy);
}

void RecordCopier::Copy(storage::FileRecord& entry, const std::string& camera) {
  if (cameras_.insert(entry.key.camera).second)
    CopyViews(from_, entry.key.camera, to_, camera,
              [&](std::string& picture) { CopyMedia(picture); });
  entry.key.camera = camera;
  for (pipeline::Event& event : entry.file.events) {
    CopyMedia(event.files.snapshot);
    CopyMedia(event.files.clip);
  }
}

}  // namespace eyelid::output
