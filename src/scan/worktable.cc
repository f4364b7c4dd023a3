#include "scan/worktable.h"

#include "report/snapshot.h"
#include "scan/event_media.h"

namespace eyelid {
namespace {

// Audits are drawn by the boot, which must differ for each camera and each run. Below these, it
// counts answers.
constexpr int kRunBits = 40;
constexpr int kCameraBits = 48;
constexpr size_t kMostViewsKept = 16;

Zoning ZoningFor(const ScanContext& scan, const Input& input) {
  return input.naming == Naming::kByUser && scan.zonings.contains(input.camera)
             ? scan.zonings.at(input.camera)
             : Zoning();
}

}  // namespace

Worktable::Worktable(ScanContext& context, const CameraFiles& camera)
    : scan(context),
      inputs(camera.files),
      keeper(scan.options.data_dir, scan.task, scan.history),
      site(scan.teacher, scan.wanted, scan.options, keeper, ZoningFor(scan, inputs[0]),
           (uint64_t{camera.number} << kCameraBits) +
               (static_cast<uint64_t>(scan.run()) << kRunBits)),
      first_(camera.first) {
  for (const StationRecord& record : scan.ledger.Stations(inputs[0].camera))
    site.Recall(inputs[0], record, scan.ledger.Thumbnails(record.camera, record.view));
  saving_.Run([] {});
}

FileCard Worktable::CardFor(size_t file) const {
  const Input& input = inputs[file];
  FileCard card{.id = scan.entries.IdOf(first_ + file),
                .name = input.name,
                .camera = input.camera,
                .place = input.place,
                .rank = static_cast<int64_t>(file)};
  if (!input.failure.empty()) return card;
  card.stamp = StampOf(PathOf(file));
  card.content = FingerprintOf(PathOf(file), card.stamp.bytes);
  return card;
}

std::optional<LedgerEntry> Worktable::Stored(size_t file) const {
  return AsOutput([&] { return scan.ledger.Entry(scan.entries.IdOf(first_ + file)); });
}

std::optional<LedgerEntry> Worktable::Load(size_t file) const {
  const auto changed = changed_.find(scan.entries.IdOf(first_ + file));
  return changed != changed_.end() ? changed->second : Stored(file);
}

void Worktable::Store(LedgerEntry entry) { changed_[entry.card.id] = std::move(entry); }

void Worktable::Discard(const FileResult& file) {
  for (const ReportedEvent& event : file.events) {
    scan.folder.Remove(event.files.snapshot);
    scan.folder.Remove(event.files.clip);
  }
}

Site::Station& Worktable::StationFor(size_t file, Medium medium, const Frame& first,
                                     LedgerEntry& entry, bool view_is_known) {
  const Input& input = inputs[file];
  Site::Station& station =
      site.For(input, medium, first, view_is_known ? std::optional(entry.card.view) : std::nullopt);
  StationRecord& record = station.record;
  entry.card.view = record.view;
  entry.file.camera = station.result.camera;
  if (!used_.insert(&station).second ||
      (!record.picture.empty() && exists(scan.folder.path() / record.picture)))
    return station;

  record.picture.clear();
  for (const Site::Station& other : site.stations()) {
    if (other.record.view == record.view && !other.record.picture.empty())
      record.picture = other.record.picture;
  }
  if (record.picture.empty())
    record.picture = SaveSnapshot("views/" + PlainName(station.result.camera), first, {});
  if (input.naming == Naming::kByUser && scan.options.cameras.contains(input.camera))
    record.zones = scan.options.cameras.at(input.camera).zones;
  if (medium == Medium::kVideo)
    AsOutput([&] { scan.ledger.PutThumbnails(record.camera, record.view, station.views); });
  return station;
}

std::string Worktable::SaveSnapshot(const std::string& stem, const Frame& frame,
                                    std::span<const Detection> boxes) {
  const std::string jpeg = MakeSnapshot(frame, boxes, scan.wanted.labels());
  return AsOutput([&] { return scan.folder.Write(stem, "jpg", jpeg); });
}

void Worktable::Checkpoint() {
  const HubCosts before = std::exchange(counted_, site.hub().costs());
  costs.frames_taught = counted_.frames_taught - before.frames_taught;
  costs.close_looks = counted_.close_looks - before.close_looks;
  costs.teacher_s = counted_.teacher_s - before.teacher_s;
  costs.training_s = counted_.learning_s - before.learning_s;
  scan.Spend(std::exchange(costs, {}), keeper.TakeNotices());
  if (changed_.empty() && used_.empty()) return;
  AsOutput([&] {
    folder_syncs_.Sync();
    scan.ledger.Together([&] {
      for (const auto& [id, entry] : changed_) scan.ledger.Put(entry);
      for (Site::Station& station : site.stations()) {
        if (used_.contains(&station)) scan.ledger.Put(site.RecordOf(station));
      }
    });
  });
  changed_.clear();
}

void Worktable::CheckpointIfDue(const std::function<void()>& store_more) {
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

void Worktable::SaveLearning(bool close) {
  for (const Site::Station& station : site.stations()) {
    if (!station.camera || station.clues.medium != Medium::kVideo) continue;
    // The next run must know the view as it is now, which may be by night.
    std::vector<Image> views = station.views;
    if (views.size() > kMostViewsKept) views.resize(kMostViewsKept);
    views.insert(views.begin(), station.camera->background());
    AsOutput([&] { scan.ledger.PutThumbnails(station.record.camera, station.record.view, views); });
  }
  site.Save(close);
}

void Worktable::Close() {
  Checkpoint();  // Whoever stopped the scan may not wait for the rest.
  SaveLearning(true);
  Checkpoint();
}

}  // namespace eyelid
