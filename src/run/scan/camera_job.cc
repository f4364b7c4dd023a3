#include "run/scan/camera_job.h"

#include "output/report/snapshot.h"
#include "run/scan/event_media.h"

namespace eyelid::run {
namespace {

// The boot number seeds the audits, so it must differ for each camera and each run. The bits below
// these offsets hold the number of remembered responses.
constexpr int kRunBits = 40;
constexpr int kCameraBits = 48;
constexpr size_t kMaxViewsKept = 16;

vision::ZoneFilter ZoneFilterFor(const ScanContext& scan, const Input& input) {
  return input.name_source == storage::NameSource::kByUser &&
                 scan.zone_filters.contains(input.camera)
             ? scan.zone_filters.at(input.camera)
             : vision::ZoneFilter();
}

}  // namespace

CameraJob::CameraJob(ScanContext& context, const CameraFiles& camera)
    : scan(context),
      inputs(camera.files),
      gate_cache(scan.options.data_dir, scan.task, scan.history),
      analyser({scan.teacher, scan.wanted, ZoneFilterFor(scan, inputs[0])},
               {.new_id = [this] { return scan.NewEventId(); }}),
      views(analyser, scan.options, gate_cache,
            (uint64_t{camera.number} << kCameraBits) +
                (static_cast<uint64_t>(scan.run()) << kRunBits)),
      first_(camera.first) {
  for (const storage::ViewRecord& record : scan.store.Views(inputs[0].camera))
    views.Restore(inputs[0], record, scan.store.Thumbnails(record.camera, record.view));
  saving_.Run([] {});
}

storage::FileKey CameraJob::KeyFor(size_t file) const {
  const Input& input = inputs[file];
  storage::FileKey key{.id = scan.resume.IdOf(first_ + file),
                       .name = input.name,
                       .camera = input.camera,
                       .place = input.place,
                       .rank = static_cast<int64_t>(file)};
  if (!input.failure.empty()) return key;
  key.stamp = storage::StampOf(PathOf(file));
  key.fingerprint = storage::FingerprintOf(PathOf(file), key.stamp.bytes);
  return key;
}

std::optional<storage::FileRecord> CameraJob::Stored(size_t file) const {
  return AsOutput([&] { return scan.store.Entry(scan.resume.IdOf(first_ + file)); });
}

std::optional<storage::FileRecord> CameraJob::Load(size_t file) const {
  const auto changed = changed_.find(scan.resume.IdOf(first_ + file));
  return changed != changed_.end() ? changed->second : Stored(file);
}

void CameraJob::Store(storage::FileRecord entry) { changed_[entry.key.id] = std::move(entry); }

void CameraJob::Discard(const storage::FileResult& file) {
  for (const pipeline::Event& event : file.events) {
    scan.folder.Remove(event.files.snapshot);
    scan.folder.Remove(event.files.clip);
  }
}

CameraViews::ViewState& CameraJob::ViewFor(size_t file, vision::Medium medium,
                                           const video::Frame& first, storage::FileRecord& entry,
                                           bool view_is_known) {
  const Input& input = inputs[file];
  CameraViews::ViewState& view_state = views.ViewFor(
      input, medium, first, view_is_known ? std::optional(entry.key.view) : std::nullopt);
  storage::ViewRecord& record = view_state.record;
  entry.key.view = record.view;
  entry.file.camera = view_state.result.camera;
  if (!used_.insert(&view_state).second ||
      (!record.picture.empty() && exists(scan.folder.path() / record.picture)))
    return view_state;

  record.picture.clear();
  for (const CameraViews::ViewState& other : views.views()) {
    if (other.record.view == record.view && !other.record.picture.empty())
      record.picture = other.record.picture;
  }
  if (record.picture.empty())
    record.picture = SaveSnapshot("views/" + PlainName(view_state.result.camera), first, {});
  if (input.name_source == storage::NameSource::kByUser &&
      scan.options.cameras.contains(input.camera))
    record.zones = scan.options.cameras.at(input.camera).zones;
  if (medium == vision::Medium::kVideo)
    AsOutput([&] { scan.store.PutThumbnails(record.camera, record.view, view_state.thumbnails); });
  return view_state;
}

std::string CameraJob::SaveSnapshot(const std::string& stem, const video::Frame& frame,
                                    std::span<const pipeline::LabelledBox> boxes) {
  const std::string jpeg = output::MakeSnapshot(frame, boxes);
  return AsOutput([&] { return scan.folder.Write(stem, "jpg", jpeg); });
}

void CameraJob::Checkpoint() {
  const pipeline::HubCosts before = std::exchange(counted_, views.costs());
  costs.frames_taught = counted_.frames_taught - before.frames_taught;
  costs.crop_calls = counted_.crop_calls - before.crop_calls;
  costs.teacher_s = counted_.teacher_s - before.teacher_s;
  costs.training_s = counted_.learning_s - before.learning_s;
  scan.AddCosts(std::exchange(costs, {}), gate_cache.TakeNotices());
  if (changed_.empty() && used_.empty()) return;
  AsOutput([&] {
    folder_syncs_.Sync();
    scan.store.Transaction([&] {
      for (const auto& [id, entry] : changed_) scan.store.Put(entry);
      for (CameraViews::ViewState& view_state : views.views()) {
        if (used_.contains(&view_state)) scan.store.Put(CameraViews::RecordOf(view_state));
      }
    });
  });
  changed_.clear();
}

void CameraJob::CheckpointIfDue(const std::function<void()>& store_more) {
  bool due = false;
  checkpointing_.Run([&] {
    if (store_more) store_more();
    Checkpoint();
    due = true;
  });
  if (!due) return;
  scan.PublishIfDue();
  saving_.Run([&] { SaveLearning(false); });
}

void CameraJob::SaveLearning(bool close) {
  for (const CameraViews::ViewState& view_state : views.views()) {
    if (!view_state.camera || view_state.key.medium != vision::Medium::kVideo) continue;
    // The next run must know the view as it is now, which may be by night.
    std::vector<Image> thumbnails = view_state.thumbnails;
    if (thumbnails.size() > kMaxViewsKept) thumbnails.resize(kMaxViewsKept);
    thumbnails.insert(thumbnails.begin(), view_state.camera->background());
    AsOutput([&] {
      scan.store.PutThumbnails(view_state.record.camera, view_state.record.view, thumbnails);
    });
  }
  views.Save(close);
}

void CameraJob::Close() {
  Checkpoint();  // A user who stopped the scan may not wait for the slower saving below.
  SaveLearning(true);
  Checkpoint();
}

}  // namespace eyelid::run
