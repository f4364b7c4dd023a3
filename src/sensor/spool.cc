#include "sensor/spool.h"

#include <algorithm>

#include "sensor/spool_folders.h"
#include "wire/codec.h"

namespace eyelid {
namespace {

// Several minutes of visits, for when the disk takes nothing.
constexpr size_t kMostHeldBytes = 16 << 20;

}  // namespace

Spool::Spool(const std::filesystem::path& folder, uintmax_t most_bytes)
    : shelf_(folder, kQuestionExtension, most_bytes) {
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

void Spool::Add(Parcel parcel) {
  if (entries_.size() >= kWindow) parcel.exact.reset();  // It is not counted, and is large.
  held_bytes_ += parcel.Bytes();
  Entry entry{.serial = entries_.empty() ? 0 : entries_.back().serial + 1,
              .boot = parcel.boot,
              .sequence = parcel.sequence};
  entry.held = std::make_unique<Parcel>(std::move(parcel));
  entries_.push_back(std::move(entry));
  for (; held_bytes_ > kMostHeldBytes; ++dropped_) Erase(on_disk_);
}

void Spool::Spill(Time time, const std::function<void(const Parcel&)>& notice) {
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

std::optional<Parcel> Spool::Next() {
  // One boot at a time, so that the hub need only know how far it has got in one.
  while (in_flight_ < std::min(kWindow, entries_.size()) &&
         entries_[in_flight_].boot == entries_.front().boot) {
    const Entry& entry = entries_[in_flight_];
    try {
      Parcel parcel =
          entry.held ? *entry.held : std::get<Parcel>(DecodeUp(shelf_.Get(entry.key())));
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

void Spool::Settle(int64_t boot, int64_t sequence) {
  const auto window = entries_.begin() + static_cast<ptrdiff_t>(std::min(kWindow, entries_.size()));
  const auto answered = std::find_if(entries_.begin(), window, [&](const Entry& entry) {
    return entry.boot == boot && entry.sequence == sequence;
  });
  if (answered == window) return;
  for (auto count = answered - entries_.begin() + 1; count > 0; --count) Erase(0);
}

}  // namespace eyelid
