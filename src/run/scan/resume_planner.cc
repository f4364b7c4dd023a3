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

// A kill may have left files that were never entered.
void RemoveStrayMedia(storage::ScanStore& store, output::OutputFolder& folder) {
  folder.KeepOnly([&](const auto& keep) {
    std::string camera;
    store.ForEachEntry([&](const storage::FileRecord& entry) {
      for (const storage::ReportedEvent& event : entry.file.events) {
        keep(event.files.snapshot);
        keep(event.files.clip);
      }
      if (std::exchange(camera, entry.key.camera) == entry.key.camera) return;
      for (const storage::ViewRecord& view_state : store.Views(camera)) keep(view_state.picture);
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

// A named camera's zones have had a say in its results.
bool ResumePlanner::Adopts(const storage::FileKey& card, size_t input) const {
  const Input& file = inputs_.files[input];
  return ids_[input] == 0 &&
         (file.name_source != storage::NameSource::kByUser || file.camera == card.camera);
}

void ResumePlanner::MatchByName(storage::FileKey& card, std::span<const size_t> by_name) {
  const fs::path path = (earlier_root_ / card.name).lexically_normal();
  const std::string name = path.lexically_relative(inputs_.root);
  const auto found = std::ranges::lower_bound(
      by_name, name, {}, [&](size_t input) -> const auto& { return inputs_.files[input].name; });
  const bool listed = found != by_name.end() && inputs_.files[*found].name == name;
  const storage::FileStamp stamp = storage::StampOf(path);
  const bool intact =
      stamp != storage::FileStamp() && stamp.bytes >= card.stamp.bytes &&
      !card.fingerprint.empty() &&
      (stamp == card.stamp || storage::FingerprintOf(path, card.stamp.bytes) == card.fingerprint);
  if (listed && intact && Adopts(card, *found)) {
    ids_[*found] = card.id;
    any_shared_ = true;
    if (stamp != card.stamp) restamped_[card.id] = stamp;
    if (stamp.bytes > card.stamp.bytes) grown_.insert(card.id);
    return;
  }
  if (listed && stamp != storage::FileStamp()) replaced_.insert(card.id);
  if (!listed && intact) left_out_.insert(card.id);
  unmatched_.push_back(std::move(card));
}

void ResumePlanner::Adopt(storage::FileKey& card, size_t input) {
  ids_[input] = std::exchange(card.id, 0);
  restamped_[ids_[input]] = storage::StampOf(inputs_.PathOf(inputs_.files[input]));
  replaced_.erase(ids_[input]);
  any_shared_ = true;
}

// Offers each of these files that has no entry a card with its content, until `take` accepts one.
void ResumePlanner::Seek(std::span<const CameraFiles> cameras,
                         const std::function<bool(storage::FileKey&, size_t input)>& take) {
  std::multimap<std::pair<int64_t, std::string_view>, storage::FileKey*> sought;
  for (storage::FileKey& card : unmatched_) {
    if (!left_out_.contains(card.id) && !card.fingerprint.empty())
      sought.emplace(std::pair(card.stamp.bytes, std::string_view(card.fingerprint)), &card);
  }
  for (const CameraFiles& camera : cameras) {
    for (size_t input = camera.first; input < camera.first + camera.files.size(); ++input) {
      const Input& file = inputs_.files[input];
      const auto same_size = sought.lower_bound({file.bytes, ""});
      if (ids_[input] != 0 || same_size == sought.end() || same_size->first.first != file.bytes)
        continue;
      const std::string content = storage::FingerprintOf(inputs_.PathOf(file), file.bytes);
      const auto match = sought.lower_bound({file.bytes, content});
      if (match != sought.end() && match->first.second == content && take(*match->second, input))
        sought.erase(match);
    }
  }
}

// For files that were moved or renamed.
void ResumePlanner::MatchByContent() {
  Seek(cameras_, [&](storage::FileKey& card, size_t input) {
    if (!Adopts(card, input)) return false;
    Adopt(card, input);
    return true;
  });
  MatchGrown();
  std::erase_if(unmatched_, [](const storage::FileKey& card) { return card.id == 0; });
}

// A recorder may rename the video that it was writing. That was its camera's last, and is now the
// first that is new: to try every pair would read the archive many times over.
void ResumePlanner::MatchGrown() {
  std::map<std::string, storage::FileKey*> lasts;
  for (storage::FileKey& card : unmatched_) {
    if (card.id == 0 || left_out_.contains(card.id) || video::IsNamedLikeAPicture(card.name))
      continue;
    storage::FileKey*& last = lasts.try_emplace(card.camera, &card).first->second;
    if (std::tie(card.place, card.rank) > std::tie(last->place, last->rank)) last = &card;
  }
  for (const CameraFiles& camera : cameras_) {
    const std::span ids = std::span(ids_).subspan(camera.first, camera.files.size());
    const auto first_new = std::ranges::find(ids, 0);
    if (first_new == ids.end()) continue;
    const size_t input = camera.first + (first_new - ids.begin());
    const Input& file = inputs_.files[input];
    for (storage::FileKey* card : std::views::values(lasts)) {
      if (card->id != 0 && (card->camera == file.camera || card->place == file.place) &&
          card->stamp.bytes < file.bytes && !card->fingerprint.empty() && Adopts(*card, input) &&
          storage::FingerprintOf(inputs_.PathOf(file), card->stamp.bytes) == card->fingerprint) {
        grown_.insert(card->id);
        Adopt(*card, input);
      }
    }
  }
}

bool ResumePlanner::Compare(storage::ScanStore& store) {
  Reset();
  const std::optional<storage::ScanHeader> head = store.Header();
  if (!head) return true;
  earlier_root_ = head->scan.root;
  std::vector<size_t> by_name;
  for (const CameraFiles& camera : cameras_) {
    for (size_t i = 0; i < camera.files.size(); ++i) by_name.push_back(camera.first + i);
  }
  std::ranges::sort(by_name, {},
                    [&](size_t input) -> const auto& { return inputs_.files[input].name; });
  store.ForEachFileKey([&](storage::FileKey& card) {
    last_id_ = card.id;
    MatchByName(card, by_name);
  });
  const bool same_paths = head->paths == inputs_.given;
  if (same_paths || left_out_.empty()) MatchByContent();
  if (same_paths || last_id_ == 0 || (any_shared_ && left_out_.empty())) return true;
  Reset();
  return false;
}

// As when another card is in the reader: what the last one showed must not be lost.
std::string ResumePlanner::SetAside(storage::ScanStore& store, const output::OutputFolder& folder,
                                    const storage::ScanHeader& earlier) {
  output::OutputFolder aside(folder.path() / "replaced", true,
                             std::to_string(Clock().Now().count()));
  storage::ScanStore kept(aside.path());
  output::RecordCopier transfer(store, folder.path(), kept, aside);
  kept.Transaction([&] {
    for (const storage::FileKey& card : unmatched_) {
      storage::FileRecord entry = store.Entry(card.id).value();
      transfer.Copy(entry, card.camera);
      kept.Put(entry);
    }
  });
  storage::ScanHeader head = earlier;
  head.scan.files_listed = head.scan.files_earlier = std::ssize(unmatched_);
  static_cast<storage::Costs&>(head.scan) = {};
  head.scan.state = storage::ScanState::kFinished;
  head.scan.notices.clear();
  output::Publish(head, kept, aside);
  return fmt::format(
      "{} that an earlier run saw had been replaced or removed. Their results are in {}.",
      output::Count(std::ssize(unmatched_), "file"), aside.path().string());
}

void ResumePlanner::Rename(storage::ScanStore& store, const CameraFiles& camera,
                           storage::ScanInfo& head) {
  std::set<std::string> former_names = {camera.files[0].camera};
  for (int64_t rank = 0; const Input& input : camera.files) {
    int64_t& id = ids_[camera.first + rank++];
    std::optional<storage::FileRecord> entry = id != 0 ? store.Entry(id) : std::nullopt;
    if (!entry) {
      id = ++last_id_;
      bytes_left_ += input.bytes;
      continue;
    }
    storage::FileKey card = entry->key;
    if (former_names.insert(card.camera).second)
      output::CopyViews(store, card.camera, store, input.camera);
    card.name = input.name;
    card.camera = input.camera;
    card.place = input.place;
    card.rank = rank - 1;
    if (restamped_.contains(id)) card.stamp = restamped_[id];
    if (grown_.contains(id)) {
      card.complete = card.settled = false;
      card.fingerprint = storage::FingerprintOf(inputs_.PathOf(input), card.stamp.bytes);
    }
    if (card != entry->key) store.Update(card);
    head.files_earlier += card.complete ? 1 : 0;
    bytes_left_ += card.complete ? 0 : input.bytes;
  }
}

void ResumePlanner::Apply(storage::ScanStore& store, output::OutputFolder& folder,
                          storage::ScanHeader& head) {
  const std::optional<storage::ScanHeader> earlier = store.Header();
  if (!earlier) Reset();
  if (sharded_)
    Seek(CamerasOf(inputs_), [&](const storage::FileKey& card, size_t /*input*/) {
      return left_out_.insert(card.id).second;
    });
  // Nothing is lost with those of which nothing was read, or which are another shard's now.
  std::vector<int64_t> dropped;
  std::erase_if(unmatched_, [&](const storage::FileKey& card) {
    const bool kept = !(sharded_ && left_out_.contains(card.id)) &&
                      !store.Entry(card.id).value().file.scanned.empty();
    if (kept) return false;
    dropped.push_back(card.id);
    replaced_.erase(card.id);
    return true;
  });
  if (earlier && !replaced_.empty()) {
    head.scan.notices.push_back(SetAside(store, folder, *earlier));
    for (const storage::FileKey& card : std::exchange(unmatched_, {})) dropped.push_back(card.id);
  }
  head.runs = earlier ? earlier->runs + 1 : 0;
  store.Transaction([&] {
    for (const int64_t id : dropped) store.Erase(id);
    for (storage::FileKey& card : unmatched_) {
      card.name = (earlier_root_ / card.name).lexically_normal().lexically_relative(inputs_.root);
      store.Update(card);
    }
    head.scan.files_listed = head.scan.files_earlier = std::ssize(unmatched_);
    for (const CameraFiles& camera : cameras_) {
      head.scan.files_listed += std::ssize(camera.files);
      Rename(store, camera, head.scan);
    }
    store.Put(head);
  });
  if (!unmatched_.empty())
    head.scan.notices.push_back(
        fmt::format("The results still hold {} that can no longer be found.",
                    output::Count(std::ssize(unmatched_), "file")));
  unmatched_ = {};
  restamped_ = {};
  RemoveStrayMedia(store, folder);
}

}  // namespace eyelid::run
