#include "scan/site.h"

#include <fmt/format.h>

#include <algorithm>

namespace eyelid {
namespace {

// Enough for day and night on two cameras whose files alternate. Each holds a training buffer.
constexpr size_t kMostStations = 4;

}  // namespace

Site::Site(Teacher& teacher, const Wanted& wanted, const CameraOptions& options)
    : options_(options),
      hub_(teacher, wanted,
           {.train_gates = options.gate == GateMode::kLearned, .seed = options.seed}, link_) {}

Site::Station& Site::Open(const std::string& guess) {
  if (stations_.size() == kMostStations) {
    hub_.Forget(stations_.back().name);
    stations_.pop_back();
  }
  const int view = ++views_by_guess_[guess];
  return stations_.emplace_front(guess,
                                 view == 1 ? guess : fmt::format("{} (view {})", guess, view),
                                 boots_++, options_, link_);
}

Site::Station& Site::ForVideo(const std::string& guess, const Frame& first) {
  const auto known = std::ranges::find_if(stations_, [&](Station& station) {
    return station.guess == guess &&
           (!station.video_size ||
            (station.video_size == first.DisplaySize() && station.camera.Recognises(first)));
  });
  if (known != stations_.end()) stations_.splice(stations_.begin(), stations_, known);
  Station& station = known != stations_.end() ? *known : Open(guess);
  station.video_size = first.DisplaySize();
  return station;
}

Site::Station& Site::ForPicture(const std::string& guess) {
  const auto known = std::ranges::find(stations_, guess, &Station::guess);
  return known != stations_.end() ? *known : Open(guess);
}

void Site::Settle(Station& station) {
  while (hub_.Poll() || station.camera.Poll()) {
  }
  if (const auto failure = hub_.TakeFailure(station.name)) throw std::runtime_error(*failure);
}

}  // namespace eyelid
