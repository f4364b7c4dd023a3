#include "lab/wake/radio_site.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;
using Entry = RadioLogReader::Entry;

// Gives one tag's position, and whether it was in view, at any time.
class Path {
 public:
  struct Point {
    double x_m = 0;
    double y_m = 0;
    bool in_view = false;
    int count = 0;
  };

  void Add(const Entry& entry) {
    Point& point = points_[entry.reading.time];
    ++point.count;
    point.x_m += (entry.x_m - point.x_m) / point.count;
    point.y_m += (entry.y_m - point.y_m) / point.count;
    point.in_view = point.in_view || entry.in_view;
  }
  [[nodiscard]] Point At(Time time) const {
    const auto next = points_.upper_bound(time);
    if (next == points_.begin()) return next->second;
    const auto& [last_time, last] = *std::prev(next);
    if (next == points_.end()) return last;
    const double share = Seconds(time - last_time) / Seconds(next->first - last_time);
    return {.x_m = std::lerp(last.x_m, next->second.x_m, share),
            .y_m = std::lerp(last.y_m, next->second.y_m, share),
            .in_view = last.in_view};
  }

 private:
  std::map<Time, Point> points_;
};

}  // namespace

bool RadioSite::Camera::Sees(double tag_x_m, double tag_y_m) const {
  const double bearing_rad = std::atan2(tag_y_m - y_m, tag_x_m - x_m) - aim_rad;
  return std::hypot(tag_x_m - x_m, tag_y_m - y_m) <= range_m &&
         std::abs(std::remainder(bearing_rad, 2 * std::numbers::pi)) <= field_rad / 2;
}

RadioSite::RadioSite(const fs::path& path) : geometric_(fs::is_directory(path)) {
  if (geometric_) {
    ReadFolder(path);
  } else {
    ReadOneFile(path);
  }
  for (const bool training : {true, false}) {
    if (std::ranges::none_of(tracks_, [&](const Track& track) {
          return track.training == training && !track.entries.empty() &&
                 track.entries.back().reading.time - track.entries.front().reading.time >= kSlot;
        })) {
      throw std::runtime_error(
          fmt::format("{} has nothing to {} on{}{}", path.string(), training ? "train" : "test",
                      failures_.empty() ? "" : ": ", fmt::join(failures_, "; ")));
    }
  }
  if (geometric_) ReadCameras(CsvTable::Read(path / "cameras.csv", "receiver"));
}

void RadioSite::ReadFolder(const fs::path& folder) {
  const CsvTable split = CsvTable::Read(folder / "split.csv", "track");
  std::map<std::string, fs::path> files;
  for (const fs::directory_entry& file : fs::directory_iterator(folder))
    files[addons::TrimAndLower(file.path().filename().string())] = file.path();
  for (const CsvTable::Row& row : split.rows()) {
    const std::string& use = split.Text(row, "split");
    if (use != "train" && use != "test") split.Fail(row, "its split must be train or test");
    const std::string name = split.Text(row, "track") + ".csv";
    try {
      if (!files.contains(name)) split.Fail(row, fmt::format("there is no {} beside it", name));
      tracks_.push_back(
          {.training = use == "train",
           .entries = log_.Read(CsvTable::Read(files[name], RadioLogReader::kHeaderColumn), true)});
    } catch (const std::runtime_error& error) {
      failures_.emplace_back(error.what());
    }
  }
}

void RadioSite::ReadCameras(const CsvTable& table) {
  constexpr double kRadiansPerDegree = std::numbers::pi / 180;
  const std::vector<std::string>& receivers = log_.receivers.names();
  for (const CsvTable::Row& row : table.rows()) {
    const auto receiver = std::ranges::find(receivers, table.Text(row, "receiver"));
    if (receiver == receivers.end()) table.Fail(row, "no track has a reading from its receiver");
    const auto number = [&](const char* column) { return table.Number(row, column); };
    cameras_.push_back({.receiver = static_cast<size_t>(receiver - receivers.begin()),
                        .x_m = number("x_m"),
                        .y_m = number("y_m"),
                        .aim_rad = std::atan2(number("aim_y_m") - number("y_m"),
                                              number("aim_x_m") - number("x_m")),
                        .range_m = number("range_m"),
                        .field_rad = number("fov_deg") * kRadiansPerDegree});
  }
  if (cameras_.empty()) throw std::runtime_error(table.name() + " lists no camera");
}

// The first half of the file is for training. The camera's own receiver is taken to be the one with
// the strongest signal while the tag is in view.
void RadioSite::ReadOneFile(const fs::path& path) {
  const std::vector<Entry> entries =
      log_.Read(CsvTable::Read(path, RadioLogReader::kHeaderColumn), false);
  const Time middle = (entries.front().reading.time + entries.back().reading.time) / 2;
  tracks_ = {{.training = true}, {.training = false}};
  std::vector<double> power(log_.receivers.names().size());
  for (const Entry& entry : entries) {
    const bool training = entry.reading.time < middle;
    tracks_[training ? 0 : 1].entries.push_back(entry);
    if (training && entry.in_view)
      power[entry.reading.receiver] += std::pow(10, entry.reading.rssi_dbm / 10);
  }
  cameras_ = {{.receiver = static_cast<size_t>(std::ranges::max_element(power) - power.begin())}};
}

Walk RadioSite::WalkOf(const Track& track, const Camera& camera) const {
  const int64_t first = track.entries.front().reading.time / kSlot;
  Walk walk;
  walk.slots.resize(track.entries.back().reading.time / kSlot - first);
  std::map<size_t, Path> paths;
  for (const Entry& entry : track.entries) {
    paths[entry.reading.tag].Add(entry);
    addons::Reading reading = entry.reading;
    reading.time -= first * kSlot;
    if (const size_t slot = reading.time / kSlot; slot < walk.slots.size())
      walk.slots[slot].readings.push_back(reading);
  }
  for (Time centre = first * kSlot + kSlot / 2; Walk::Slot& slot : walk.slots) {
    for (const auto& [tag, path] : paths) {
      const Path::Point point = path.At(centre);
      if (geometric_ ? camera.Sees(point.x_m, point.y_m) : point.in_view)
        slot.detections = kFramesPerSlot;
    }
    centre += kSlot;
  }
  return walk;
}

WakeTrial RadioSite::TrialOf(size_t camera, Time latency) const {
  WakeTrial trial{.slot = kSlot,
                  .latency = (latency + kSlot - Time(1)) / kSlot * kSlot,
                  .tags = log_.tags.names().size(),
                  .own_receiver = cameras_.at(camera).receiver,
                  .recorded = true,
                  .seed = camera};
  for (const Track& track : tracks_)
    (track.training ? trial.training : trial.test).push_back(WalkOf(track, cameras_[camera]));
  return trial;
}

}  // namespace eyelid::lab
