#include "lab/bench/speed/footage.h"

#include <nlohmann/json.hpp>

#include "lab/bench/process.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr int kRoomRate = 10;
constexpr int kRate = 30;
constexpr int kRoomFramesPerResponse = 2;

// A span of the room clip, in whole seconds. An empty piece plays forwards and back, twice.
struct Piece {
  int start_s;
  int end_s;
  bool empty = false;

  [[nodiscard]] int RoomFrames() const { return (end_s - start_s) * kRoomRate; }
  [[nodiscard]] int Length() const { return RoomFrames() * (empty ? 4 : 1); }
  [[nodiscard]] int RoomFrame(int frame) const {
    const int lap = frame % (2 * RoomFrames());
    return start_s * kRoomRate + std::min(lap, 2 * RoomFrames() - 1 - lap);
  }
};

constexpr Piece kEmpty{0, 4, true};
constexpr std::array<Piece, 4> kDayVisits = {{{4, 22}, {48, 72}, {72, 90}, {122, 138}}};
constexpr std::array<Piece, 2> kWarmUpVisits = {{{21, 47}, {90, 122}}};
// The number of empty pieces between visits: four minutes in the day, and one in the warm-up.
constexpr int kDayGap = 15;
constexpr int kWarmUpGap = 4;

void Ffmpeg(std::vector<std::string> words, const fs::path& video) {
  if (fs::exists(video)) return;
  AtomicFile pending(video);
  words.insert(words.begin(), {"ffmpeg", "-nostdin", "-y", "-v", "error"});
  words.insert(words.end(), {"-f", "mp4", pending.path()});
  UsageOf(words);
  pending.Commit();
}

// Encodes a piece and returns its file name. Noise stands in for the detail that enlarging cannot
// add.
std::string Encode(const fs::path& folder, const Encoding& encoding, const Piece& piece) {
  const std::string filters = fmt::format(
      "trim={}:{},setpts=PTS-STARTPTS,{}scale={},fps={},noise=alls=6:allf=t", piece.start_s,
      piece.end_s,
      piece.empty ? fmt::format("split[a][b];[b]reverse[c];[a][c]concat,loop=1:{},setpts=N/{}/TB,",
                                2 * piece.RoomFrames(), kRoomRate)
                  : "",
      encoding.size, kRate);
  std::vector<std::string> words = {"-i",       folder / "room.mp4",
                                    "-vf",      filters,
                                    "-b:v",     encoding.bit_rate,
                                    "-maxrate", encoding.bit_rate,
                                    "-bufsize", encoding.bit_rate,
                                    "-g",       "60",
                                    "-bf",      "0",
                                    "-an"};
  words.insert(words.end(), encoding.codec.begin(), encoding.codec.end());
  const std::string name = fmt::format("room_{}_{}.mp4", encoding.name, piece.start_s);
  Ffmpeg(words, folder / name);
  return name;
}

// Writes the room clip's recorded detections, renumbered for the frames of the composite.
void RecordTeacher(const fs::path& folder, std::span<const Piece> pieces, const LongVideo& made) {
  auto record = nlohmann::json::parse(ReadFile(folder / "room.detr.json"));
  std::map<int, std::vector<nlohmann::json>> responses;
  for (const auto& detection : record["images"][0]["detections"])
    responses[detection["frame_number"]].push_back(detection);
  nlohmann::json video = {{"file", made.video.filename()}, {"frame_rate", kRate}};
  for (int number = 0; const Piece& piece : pieces) {
    for (int frame = 0; frame < piece.Length(); frame += kRoomFramesPerResponse) {
      const int shown = piece.RoomFrame(frame);
      video["frames_processed"].push_back(number);
      for (const auto& detection : responses[shown - shown % kRoomFramesPerResponse])
        video["detections"].emplace_back(detection)["frame_number"] = number;
      number += kRoomFramesPerResponse * kRate / kRoomRate;
    }
  }
  record["images"][0] = video;
  WriteFile(made.teacher, record.dump());
}

LongVideo Compose(const fs::path& folder, const Encoding& encoding, const std::string& name,
                  std::span<const Piece> visits, int gap) {
  std::vector<Piece> pieces(gap, kEmpty);
  for (const Piece& visit : visits) {
    pieces.push_back(visit);
    pieces.insert(pieces.end(), gap, kEmpty);
  }
  const fs::path stem = folder / fmt::format("{}_{}", name, encoding.name);
  LongVideo made{.video = stem.string() + ".mp4", .teacher = stem.string() + ".json"};
  std::string list;
  for (const Piece& piece : pieces) {
    list += fmt::format("file {}\n", Encode(folder, encoding, piece));
    const TimeSpan span{made.length, made.length + Time(1s) * piece.Length() / kRoomRate};
    if (!piece.empty) made.visits.push_back(span);
    made.length = span.end;
  }
  WriteFile(folder / "pieces.txt", list);
  Ffmpeg({"-f", "concat", "-i", folder / "pieces.txt", "-c", "copy"}, made.video);
  RecordTeacher(folder, pieces, made);
  return made;
}

}  // namespace

std::vector<Encoding> Encodings() {
  const std::vector<std::string> h264 = {"-c:v", "libx264", "-preset", "veryfast"};
  return {{"1080p", "1920:1080", "4M", h264},
          {"360p", "640:360", "512k", h264},
          {"1080p-h265",
           "1920:1080",
           "2M",
           {"-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "open-gop=0:bframes=0"}}};
}

Recordings Record(const fs::path& folder, const Encoding& encoding) {
  return {.day = Compose(folder, encoding, "day", kDayVisits, kDayGap),
          .warm_up = Compose(folder, encoding, "lesson", kWarmUpVisits, kWarmUpGap)};
}

}  // namespace eyelid::lab
