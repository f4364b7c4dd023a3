#include "run/live_camera/spool.h"

#include <algorithm>

#include "run/live_camera/spool_folders.h"
#include "run/protocol/codec.h"

namespace eyelid::run {
namespace {

// Several minutes of visits, for when the disk takes nothing.
constexpr size_t kMaxHeldBytes = 16 << 20;

}  // namespace

Spool::Spool(const std::filesystem::path& folder, uintmax_t max_bytes)
    : shelf_(folder, kRequestExtension, max_bytes) {
  for (const auto& [key, size] : shelf_.files())
    entries_.push_back({.serial = key[0], .boot = key[1], .sequence = key[2]});
  on_disk_ = entries_.size();
}

void Spool::Erase(size_t index) {
  const Entry& entry = entries_[index];
  if (entry.held) {
    held_bytes_ -= entry.held->Bytes();
  } else {
    shelf_.Remove(entry.key());
    --on_disk_;
  }
  if (index < in_flight_) --in_flight_;
  entries_.erase(entries_.begin() + static_cast<ptrdiff_t>(index));
}

void Spool::Add(PackedRequest parcel) {
  if (entries_.size() >= kMaxInFlight) parcel.lossless.reset();  // It is not counted, and is large.
  held_bytes_ += parcel.Bytes();
  Entry entry{.serial = entries_.empty() ? 0 : entries_.back().serial + 1,
              .boot = parcel.boot,
              .sequence = parcel.sequence};
  entry.held = std::make_unique<PackedRequest>(std::move(parcel));
  entries_.push_back(std::move(entry));
  for (; held_bytes_ > kMaxHeldBytes; ++dropped_) Erase(on_disk_);
}

void Spool::Spill(Time time, const std::function<void(const PackedRequest&)>& notice) {
  while (on_disk_ < entries_.size() && entries_[on_disk_].held->time < time) {
    Entry& entry = entries_[on_disk_];
    notice(*entry.held);
    shelf_.Put(entry.key(), Encode(*entry.held));
    held_bytes_ -= entry.held->Bytes();
    entry.held.reset();
    ++on_disk_;
    for (; on_disk_ > shelf_.files().size(); ++dropped_) Erase(0);
  }
}

std::optional<PackedRequest> Spool::Next() {
  // One boot at a time, so that the hub need only know how far it has got in one.
  while (in_flight_ < std::min(kMaxInFlight, entries_.size()) &&
         entries_[in_flight_].boot == entries_.front().boot) {
    const Entry& entry = entries_[in_flight_];
    try {
      PackedRequest parcel =
          entry.held ? *entry.held : std::get<PackedRequest>(DecodeUplink(shelf_.Get(entry.key())));
      if (parcel.boot != entry.boot || parcel.sequence != entry.sequence)
        throw std::runtime_error("it is another's");
      parcel.after = in_flight_ == 0 ? -1 : entries_[in_flight_ - 1].sequence;
      ++in_flight_;
      return parcel;
    } catch (const std::exception&) {
      Erase(in_flight_);
      ++dropped_;
    }
  }
  return std::nullopt;
}

void Spool::Acknowledge(int64_t boot, int64_t sequence) {
  const auto window =
      entries_.begin() + static_cast<ptrdiff_t>(std::min(kMaxInFlight, entries_.size()));
  const auto answered = std::find_if(entries_.begin(), window, [&](const Entry& entry) {
    return entry.boot == boot && entry.sequence == sequence;
  });
  if (answered == window) return;
  for (auto count = answered - entries_.begin() + 1; count > 0; --count) Erase(0);
}

}  // namespace eyelid::run
