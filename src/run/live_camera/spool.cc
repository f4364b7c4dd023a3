#include "run/live_camera/spool.h"

#include <algorithm>

#include "run/live_camera/spool_folders.h"
#include "run/protocol/codec.h"

namespace eyelid::run {
namespace {

// This holds several minutes of visits while the disk cannot be written.
constexpr size_t kMaxMemoryBytes = 16 << 20;

}  // namespace

Spool::Spool(const std::filesystem::path& folder, uintmax_t max_bytes)
    : disk_queue_(folder, kRequestExtension, max_bytes) {
  for (const auto& [key, size] : disk_queue_.files())
    entries_.push_back({.serial = key[0], .boot = key[1], .sequence = key[2]});
  on_disk_ = entries_.size();
}

void Spool::Erase(size_t index) {
  const Entry& entry = entries_[index];
  if (entry.in_memory) {
    memory_bytes_ -= entry.in_memory->Bytes();
  } else {
    disk_queue_.Remove(entry.key());
    --on_disk_;
  }
  if (index < in_flight_) --in_flight_;
  entries_.erase(entries_.begin() + static_cast<ptrdiff_t>(index));
}

void Spool::Add(PackedRequest request) {
  // The lossless picture is large, and does not count towards the memory limit.
  if (entries_.size() >= kMaxInFlight) request.lossless.reset();
  memory_bytes_ += request.Bytes();
  Entry entry{.serial = entries_.empty() ? 0 : entries_.back().serial + 1,
              .boot = request.boot,
              .sequence = request.sequence};
  entry.in_memory = std::make_unique<PackedRequest>(std::move(request));
  entries_.push_back(std::move(entry));
  for (; memory_bytes_ > kMaxMemoryBytes; ++dropped_) Erase(on_disk_);
}

void Spool::Spill(Time time, const std::function<void(const PackedRequest&)>& before_write) {
  while (on_disk_ < entries_.size() && entries_[on_disk_].in_memory->time < time) {
    Entry& entry = entries_[on_disk_];
    before_write(*entry.in_memory);
    disk_queue_.Put(entry.key(), Encode(*entry.in_memory));
    memory_bytes_ -= entry.in_memory->Bytes();
    entry.in_memory.reset();
    ++on_disk_;
    for (; on_disk_ > disk_queue_.files().size(); ++dropped_) Erase(0);
  }
}

std::optional<PackedRequest> Spool::Next() {
  // Only one boot's requests are in flight at a time, so that the hub needs only one cursor.
  while (in_flight_ < std::min(kMaxInFlight, entries_.size()) &&
         entries_[in_flight_].boot == entries_.front().boot) {
    const Entry& entry = entries_[in_flight_];
    try {
      PackedRequest request =
          entry.in_memory ? *entry.in_memory
                          : std::get<PackedRequest>(DecodeUplink(disk_queue_.Get(entry.key())));
      if (request.boot != entry.boot || request.sequence != entry.sequence)
        throw std::runtime_error("it is another's");
      request.after = in_flight_ == 0 ? -1 : entries_[in_flight_ - 1].sequence;
      ++in_flight_;
      return request;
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
