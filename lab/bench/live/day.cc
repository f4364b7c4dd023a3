// Runs one camera and its hub through a simulated day, to check that memory and disk use stay flat.

#include <fmt/format.h>
#include <unistd.h>

#include "base/temp_folder.h"
#include "lab/bench/live/setup.h"
#include "run/demo/scene.h"
#include "testing/live_simulation.h"
#include "vision/detect/colour_teacher.h"

namespace eyelid::lab {
namespace {

constexpr Time kVideoLength = std::chrono::minutes(10);
constexpr int kHoursPerRow = 4;
constexpr int kRows = 6;
constexpr double kMaxGrowth = 1.05;  // The limit on growth over the second half of the day.

double MegabytesIn(const std::filesystem::path& folder) {
  uintmax_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  return static_cast<double>(bytes) / 1e6;
}

}  // namespace

bool MeasureDay(const LiveSetup& /*setup*/) {
  const TempFolder folder;
  const run::SceneOptions scene{
      .length = kVideoLength,
      .rain = TimeSpan{200s, 260s},
      .actors = {run::Crossing(vision::Kind::kPerson, {20s, 28s}, 0.8F),
                 run::Crossing(vision::Kind::kAnimal, {320s, 326s}, 0.9F, true)}};
  run::Scene(scene).WriteVideo(folder / "yard.mp4");
  const std::unique_ptr<vision::Teacher> teacher = vision::MakeColourTeacher();
  test::LiveSimulation simulation(
      *teacher, {.data_dir = folder / "data"},
      {.sources = {folder / "yard.mp4"}, .keep_days = kHoursPerRow / 24.0});

  fmt::print("| Hours | Visits | Events | Memory | Disk |\n|---|---|---|---|---|\n");
  std::vector<double> memory_mb;
  std::vector<double> disk_mb;
  int64_t visits = 0;
  int64_t events = 0;
  for (int row = 1; row <= kRows; ++row) {
    for (int play = 0; play < std::chrono::hours(kHoursPerRow) / kVideoLength; ++play) {
      simulation.Play();
      visits += std::ssize(scene.actors);
    }
    events = simulation.hub().Report(false).cameras.at(0).events;
    memory_mb.push_back(UsageOf(getpid()).resident_mb);
    disk_mb.push_back(MegabytesIn(folder / "data"));
    fmt::print("| {} | {} | {} | {:.0f} MB | {:.1f} MB |\n", row * kHoursPerRow, visits, events,
               memory_mb.back(), disk_mb.back());
  }
  const auto flat = [](const std::vector<double>& sizes) {
    return sizes.back() <= kMaxGrowth * sizes[kRows / 2 - 1];
  };
  return events == visits && flat(memory_mb) && flat(disk_mb);
}

}  // namespace eyelid::lab
