#include "run/scan/resume_planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/clock.h"
#include "output/report/wording.h"
#include "output/results/publish.h"
#include "output/results/record_copier.h"

namespace eyelid::run {

namespace fs = std::filesystem;

namespace {

// A killed run may have left snapshots and clips that the scan store does not refer to.
void RemoveStrayMedia(storage::ScanStore& store, output::OutputFolder& folder) {
  folder.KeepOnly([&](const auto& keep) {
    std::string camera;
    store.ForEachEntry({.events = true}, [&](const storage::FileRecord& entry) {
      for (const pipeline::Event& event : entry.file.events) {
        keep(event.files.snapshot);
        keep(event.files.clip);
      }
      if (std::exchange(camera, entry.key.camera) == entry.key.camera) return;
      for (const storage::ViewRecord& record : store.Views(camera)) keep(record.picture);
    });
  });
}

}  // namespace

ResumePlanner::ResumePlanner(const Inputs& inputs, std::span<const CameraFiles> cameras,
                             const storage::Shard& shard)
    : inputs_(inputs), cameras_(cameras), sharded_(shard.count > 1) {
  Reset();
}

void ResumePlanner::Reset() {
  ids_.assign(inputs_.files.size(), 0);
  last_id_ = 0;
  any_shared_ = false;
  grown_.clear();
  restamped_.clear();
  unmatched_.clear();
  replaced_.clear();
  left_out_.clear();
}

// A named camera adopts only its own entries, because its zones affect the results.
bool ResumePlanner::CanAdopt(const storage::FileKey& key, size_t input) const {
  const Input& file = inputs_.files[input];
  return ids_[input] == 0 &&
         (file.name_source != storage::NameSource::kByUser || file.camera == key.camera);
}

void ResumePlanner::MatchByName(storage::FileKey& key, std::span<const size_t> by_name) {
  const fs::path path = (earlier_root_ / key.name).lexically_normal();
  const std::string name = path.lexically_relative(inputs_.root);
  const auto found = std::ranges::lower_bound(
      by_name, name, {}, [&](size_t input) -> const auto& { return inputs_.files[input].name; });
  const bool listed = found != by_name.end() && inputs_.files[*found].name == name;
  const storage::FileStamp stamp = storage::StampOf(path);
  const bool intact =
      stamp != storage::FileStamp() && stamp.bytes >= key.stamp.bytes && !key.fingerprint.empty() &&
      (stamp == key.stamp || storage::FingerprintOf(path, key.stamp.bytes) == key.fingerprint);
  if (listed && intact && CanAdopt(key, *found)) {
    ids_[*found] = key.id;
    any_shared_ = true;
    if (stamp != key.stamp) restamped_[key.id] = stamp;
    if (stamp.bytes > key.stamp.bytes) grown_.insert(key.id);
    return;
  }
  if (listed && stamp != storage::FileStamp()) replaced_.insert(key.id);
  if (!listed && intact) left_out_.insert(key.id);
  unmatched_.push_back(std::move(key));
}

void ResumePlanner::Adopt(storage::FileKey& key, size_t input) {
  ids_[input] = std::exchange(key.id, 0);
  restamped_[ids_[input]] = storage::StampOf(inputs_.PathOf(inputs_.files[input]));
  replaced_.erase(ids_[input]);
  any_shared_ = true;
}

// For each of these files that has no entry, offers `take` an unmatched file key with the same
// fingerprint. A key that `take` accepts is not offered again.
void ResumePlanner::FindByFingerprint(
    std::span<const CameraFiles> cameras,
    const std::function<bool(storage::FileKey&, size_t input)>& take) {
  std::multimap<std::pair<int64_t, std::string_view>, storage::FileKey*> sought;
  for (storage::FileKey& key : unmatched_) {
    if (!left_out_.contains(key.id) && !key.fingerprint.empty())
      sought.emplace(std::pair(key.stamp.bytes, std::string_view(key.fingerprint)), &key);
  }
  for (const CameraFiles& camera : cameras) {
    for (size_t input = camera.first; input < camera.first + camera.files.size(); ++input) {
      const Input& file = inputs_.files[input];
      const auto same_size = sought.lower_bound({file.bytes, ""});
      if (ids_[input] != 0 || same_size == sought.end() || same_size->first.first != file.bytes)
        continue;
      const std::string fingerprint = storage::FingerprintOf(inputs_.PathOf(file), file.bytes);
      const auto match = sought.lower_bound({file.bytes, fingerprint});
      if (match != sought.end() && match->first.second == fingerprint &&
          take(*match->second, input))
        sought.erase(match);
    }
  }
}

// Matches files that were moved or renamed.
void ResumePlanner::MatchByContent() {
  FindByFingerprint(cameras_, [&](storage::FileKey& key, size_t input) {
    if (!CanAdopt(key, input)) return false;
    Adopt(key, input);
    return true;
  });
  MatchGrown();
  std::erase_if(unmatched_, [](const storage::FileKey& key) { return key.id == 0; });
}

// A recorder may rename the video that it was writing. That video was its camera's last, and is now
// the first new one. Only those are compared, since trying every pair would read the archive many
// times over.
void ResumePlanner::MatchGrown() {
  std::map<std::string, storage::FileKey*> lasts;
  for (storage::FileKey& key : unmatched_) {
    if (key.id == 0 || left_out_.contains(key.id) || video::IsNamedLikeAPicture(key.name)) continue;
    storage::FileKey*& last = lasts.try_emplace(key.camera, &key).first->second;
    if (std::tie(key.place, key.rank) > std::tie(last->place, last->rank)) last = &key;
  }
  for (const CameraFiles& camera : cameras_) {
    const std::span ids = std::span(ids_).subspan(camera.first, camera.files.size());
    const auto first_new = std::ranges::find(ids, 0);
    if (first_new == ids.end()) continue;
    const size_t input = camera.first + (first_new - ids.begin());
    const Input& file = inputs_.files[input];
    for (storage::FileKey* key : std::views::values(lasts)) {
      if (key->id != 0 && (key->camera == file.camera || key->place == file.place) &&
          key->stamp.bytes < file.bytes && !key->fingerprint.empty() && CanAdopt(*key, input) &&
          storage::FingerprintOf(inputs_.PathOf(file), key->stamp.bytes) == key->fingerprint) {
        grown_.insert(key->id);
        Adopt(*key, input);
      }
    }
  }
}

bool ResumePlanner::Compare(storage::ScanStore& store) {
  Reset();
  const std::optional<storage::ScanHeader> header = store.Header();
  if (!header) return true;
  earlier_root_ = header->scan.root;
  std::vector<size_t> by_name;
  for (const CameraFiles& camera : cameras_) {
    for (size_t i = 0; i < camera.files.size(); ++i) by_name.push_back(camera.first + i);
  }
  std::ranges::sort(by_name, {},
                    [&](size_t input) -> const auto& { return inputs_.files[input].name; });
  store.ForEachFileKey([&](storage::FileKey& key) {
    last_id_ = key.id;
    MatchByName(key, by_name);
  });
  const bool same_paths = header->paths == inputs_.given;
  if (same_paths || left_out_.empty()) MatchByContent();
  if (same_paths || last_id_ == 0 || (any_shared_ && left_out_.empty())) return true;
  Reset();
  return false;
}

// Moves the results of files that are gone to a subfolder. When another memory card is put in the
// reader, the results of the previous one must not be lost.
std::string ResumePlanner::SetAside(storage::ScanStore& store, const output::OutputFolder& folder,
                                    const storage::ScanHeader& earlier) {
  output::OutputFolder aside(folder.path() / "replaced", true,
                             std::to_string(Clock().Now().count()));
  storage::ScanStore kept(aside.path());
  output::RecordCopier copier(store, folder.path(), kept, aside);
  kept.Transaction([&] {
    kept.Put(earlier);
    for (const storage::FileKey& key : unmatched_) {
      storage::FileRecord entry = store.Entry(key.id).value();
      copier.Copy(entry, key.camera);
      kept.Put(entry);
    }
  });
  storage::ScanHeader header = earlier;
  header.scan.files_listed = header.scan.files_earlier = std::ssize(unmatched_);
  static_cast<storage::Costs&>(header.scan) = {};
  header.scan.state = storage::ScanState::kFinished;
  header.scan.notices.clear();
  output::Publish(header, kept, aside);
  return fmt::format(
      "{} that an earlier run saw had been replaced or removed. Their results are in {}.",
      output::Count(std::ssize(unmatched_), "file"), aside.path().string());
}

void ResumePlanner::Rename(storage::ScanStore& store, const CameraFiles& camera,
                           storage::ScanInfo& info) {
  std::set<std::string> former_names = {camera.files[0].camera};
  for (int64_t rank = 0; const Input& input : camera.files) {
    int64_t& id = ids_[camera.first + rank++];
    std::optional<storage::FileRecord> entry = id != 0 ? store.Entry(id, {}) : std::nullopt;
    if (!entry) {
      id = ++last_id_;
      bytes_left_ += input.bytes;
      continue;
    }
    storage::FileKey key = entry->key;
    if (former_names.insert(key.camera).second)
      output::CopyViews(store, key.camera, store, input.camera);
    key.name = input.name;
    key.camera = input.camera;
    key.place = input.place;
    key.rank = rank - 1;
    if (restamped_.contains(id)) key.stamp = restamped_[id];
    if (grown_.contains(id)) {
      key.complete = key.settled = false;
      key.fingerprint = storage::FingerprintOf(inputs_.PathOf(input), key.stamp.bytes);
    }
    if (key != entry->key) store.Update(key);
    info.files_earlier += key.complete ? 1 : 0;
    bytes_left_ += key.complete ? 0 : input.bytes;
  }
}

void ResumePlanner::Apply(storage::ScanStore& store, output::OutputFolder& folder,
                          storage::ScanHeader& header) {
  const std::optional<storage::ScanHeader> earlier = store.Header();
  if (!earlier) Reset();
  if (sharded_)
    FindByFingerprint(CamerasOf(inputs_), [&](const storage::FileKey& key, size_t /*input*/) {
      return left_out_.insert(key.id).second;
    });
  // An entry can be dropped without loss if none of its file was read, or if another shard now has
  // the file.
  std::vector<int64_t> dropped;
  std::erase_if(unmatched_, [&](const storage::FileKey& key) {
    const bool kept = !(sharded_ && left_out_.contains(key.id)) &&
                      !store.Entry(key.id, {}).value().file.scanned.empty();
    if (kept) return false;
    dropped.push_back(key.id);
    replaced_.erase(key.id);
    return true;
  });
  if (earlier && !replaced_.empty()) {
    header.scan.notices.push_back(SetAside(store, folder, *earlier));
    for (const storage::FileKey& key : std::exchange(unmatched_, {})) dropped.push_back(key.id);
  }
  header.runs = earlier ? earlier->runs + 1 : 0;
  store.Transaction([&] {
    for (const int64_t id : dropped) store.Erase(id);
    for (storage::FileKey& key : unmatched_) {
      key.name = (earlier_root_ / key.name).lexically_normal().lexically_relative(inputs_.root);
      store.Update(key);
    }
    header.scan.files_listed = header.scan.files_earlier = std::ssize(unmatched_);
    for (const CameraFiles& camera : cameras_) {
      header.scan.files_listed += std::ssize(camera.files);
      Rename(store, camera, header.scan);
    }
    store.Put(header);
  });
  if (!unmatched_.empty())
    header.scan.notices.push_back(
        fmt::format("The results still hold {} that can no longer be found.",
                    output::Count(std::ssize(unmatched_), "file")));
  unmatched_ = {};
  restamped_ = {};
  RemoveStrayMedia(store, folder);
}

}  // namespace eyelid::run
