#include "lab/tracking/samples.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.h"
#include "lab/wake/csv_table.h"
#include "video/media/video_reader.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxClipBytes = size_t{2} << 30;

std::vector<Plane> ReadPlanes(const fs::path& path, size_t max_frames) try {
  video::VideoReader reader(path);
  video::Scaler scaler;
  std::vector<Plane> planes;
  while (const std::optional<video::Frame> frame =
             planes.size() < max_frames ? reader.Next() : std::nullopt) {
    scaler.ToBrightness(*frame, planes.emplace_back());
    if (planes.size() * planes.back().levels.size() > kMaxClipBytes)
      throw std::runtime_error("its frames would take over 2 GB: shorten it, or shrink it");
  }
  if (planes.empty()) throw std::runtime_error("none of it decodes");
  return planes;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
}

Box BoxInRow(const CsvTable& table, const CsvTable::Row& row, const Plane& picture) {
  const auto share = [&](const char* column, int side) {
    return static_cast<float>(table.Number(row, column) / side);
  };
  const Box box{share("x", picture.width), share("y", picture.height), share("w", picture.width),
                share("h", picture.height)};
  if (!(box.width > 0 && ShareCovered(box, kWholePicture) > 0.1F))
    table.Fail(row, "its box is not in the picture");
  return box;
}

std::set<fs::path> FilesOf(const fs::path& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

}  // namespace

Plane ReadBrightness(const fs::path& picture) { return ReadPlanes(picture, 1)[0]; }

std::vector<LampPicture> ReadLampPictures(const fs::path& folder) {
  const CsvTable table = CsvTable::Read(folder / "truth.csv", "image");
  std::map<std::string, fs::path> files;  // The keys are in lower case, like a CsvTable's cells.
  for (const fs::path& file : FilesOf(folder)) files[LowerCase(file.filename().string())] = file;
  std::map<std::string, LampPicture> pictures;
  for (const CsvTable::Row& row : table.rows()) {
    const std::string& name = table.Text(row, "image");
    if (!files.contains(name)) table.Fail(row, fmt::format("there is no {} beside it", name));
    LampPicture& picture = pictures[name];
    if (picture.lamps.empty()) picture.picture = ReadBrightness(files[name]);
    const double hz = table.Number(row, "hz");
    picture.lamps.push_back(
        {.box = BoxInRow(table, row, picture.picture), .modulated = hz > 0, .hz = hz});
  }
  const auto values = std::views::values(pictures);
  return {values.begin(), values.end()};
}

std::vector<TrackClip> ReadTrackClips(const fs::path& folder, size_t max_frames) {
  std::vector<TrackClip> clips;
  for (const fs::path& video : FilesOf(folder)) {
    if (video.extension() != ".mp4") continue;
    const CsvTable table = CsvTable::Read(fs::path(video).replace_extension("csv"), "frame");
    TrackClip& clip = clips.emplace_back(video.stem().string(), ReadPlanes(video, max_frames));
    std::map<double, const CsvTable::Row*> rows;
    for (const CsvTable::Row& row : table.rows()) rows[table.Number(row, "frame")] = &row;
    for (const Plane& frame : clip.frames) {
      const auto row = rows.find(static_cast<double>(clip.boxes.size()));
      if (row == rows.end())
        throw std::runtime_error(
            fmt::format("{} has no row for frame {}", table.name(), clip.boxes.size()));
      clip.boxes.push_back(BoxInRow(table, *row->second, frame));
    }
  }
  if (clips.empty())
    throw std::runtime_error(folder.string() + " holds no NAME.mp4 with a NAME.csv");
  return clips;
}

std::vector<LampPicture> GenerateLampPictures(size_t count) {
  constexpr int64_t kFramesApart = 7;
  std::vector<LampPicture> pictures;
  pictures.reserve(count);
  for (size_t seed = 0; seed < count; ++seed) {
    const run::LampVideo lamp_video(
        {.lamps = 1,
         .path = static_cast<run::LampPath>(seed % run::LampPaths().size()),
         .decoys = false,
         .seed = seed});
    const int64_t frame = kFramesApart * static_cast<int64_t>(seed);
    pictures.push_back(
        {.picture = lamp_video.Render(frame), .lamps = {{.box = lamp_video.PlaceOf(0, frame)}}});
  }
  return pictures;
}

TrackClip RenderLampPath(const std::string& path, size_t frames, uint64_t seed) {
  const run::LampVideo lamp_video(
      {.lamps = 1, .path = run::LampPaths().at(path), .size_px = 240, .seed = seed});
  TrackClip clip{.name = path};
  for (int64_t frame = 0; std::cmp_less(frame, frames); ++frame) {
    clip.frames.push_back(lamp_video.Render(frame));
    clip.boxes.push_back(lamp_video.PlaceOf(0, frame));
  }
  return clip;
}

}  // namespace eyelid::lab
