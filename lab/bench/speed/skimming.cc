// Checks whether skimming misses visits that begin and end between two keyframes.

#include <opencv2/imgproc.hpp>

#include "base/opencv_view.h"
#include "base/random.h"
#include "lab/bench/process.h"
#include "lab/bench/speed/parts.h"
#include "video/media/frame_source.h"
#include "vision/detect/load_teacher.h"

namespace eyelid::lab {
namespace {

constexpr int kVideoRate = 30;
constexpr double kAnalysedRate = 5;
// The first groups of frames are empty, and so is every second group after them.
constexpr int kLeadingGroups = 4;
// When and where the woman stands in the room clip. She is cut out and pasted as the subject.
constexpr Time kWomanStands = 7500ms;
constexpr Box kWoman = {0.47F, 0.06F, 0.23F, 0.86F};
constexpr double kWomanAspect = 16 * kWoman.width / (9 * kWoman.height);

constexpr std::array kHeights = {1 / 3.0, 1 / 6.0, 1 / 12.0, 1 / 24.0};
constexpr std::array kOpacities = {1.0, 0.5, 0.25, 0.125};
// The subject either appears and stands, or comes in from the side by her own width and goes back.
enum class Manner : uint8_t { kAppears, kPeeps };

struct Stream {
  std::string name;
  std::string clip;  // The background clip, whose first four seconds are empty.
  cv::Size size;
  std::string options;  // The encoding options for FFmpeg.
  int group_frames = kVideoRate;
  // The visit's first and last frames within its group, in the part that may be skimmed. A visit
  // needs three analysed frames to count.
  int first_frame = 9;
  int last_frame = 27;
};

// Returns FFmpeg options that add noise and encode at a constant bit rate.
std::string Noisy(std::string_view rate) {
  return fmt::format("-vf noise=alls=6:allf=t -bf 0 -b:v {0} -maxrate {0} -bufsize {0}", rate);
}

std::vector<Stream> Streams() {
  return {{"1080p, noisy, 4 Mbit/s", "room", {1920, 1080}, Noisy("4M")},
          {"360p, noisy, 512 kbit/s", "room", {640, 360}, Noisy("512k")},
          {"360p, noisy, 128 kbit/s", "room", {640, 360}, Noisy("128k")},
          {"720p, clean, B-frames", "room", {1280, 720}, "-crf 26"},
          {"240p, outdoors", "park", {360, 240}, "-bf 0 -crf 23"},
          {"360p, noisy, 512 kbit/s", "room", {640, 360}, Noisy("512k"), 60, 3, 57},
          {"240p, outdoors", "park", {360, 240}, "-bf 0 -crf 23", 60, 3, 57},
          {"720p, noisy, 2 Mbit/s", "room", {1280, 720}, Noisy("2M"), 120, 63, 117},
          {"240p, outdoors", "park", {360, 240}, "-bf 0 -crf 23", 120, 63, 117},
          {"360p, clean, B-frames", "room", {640, 360}, "-crf 26", 240, 183, 237},
          {"360p, noisy, 512 kbit/s", "room", {640, 360}, Noisy("512k"), 300, 243, 297}};
}

struct Visit {
  double height = 0;
  double opacity = 0;
  Manner manner = Manner::kAppears;
  cv::Point2d place;  // Her position, as shares of the space that is free around her.
};

struct Figure {
  cv::Mat colours;
  cv::Mat cover;  // The alpha mask, from 0 to 1.
};

std::vector<Visit> AllVisits() {
  Random random(2);  // Skimming's thresholds were tuned on other seeds.
  std::vector<Visit> visits;
  for (const double height : kHeights) {
    for (const double opacity : kOpacities) {
      for (const Manner manner : {Manner::kAppears, Manner::kPeeps})
        visits.push_back({height, opacity, manner, {random.Unit(), random.Unit()}});
    }
  }
  random.Shuffle(visits);
  return visits;
}

// Cuts the woman out of the room clip, by where the picture differs from the empty room.
Figure CutOut(const std::filesystem::path& room) {
  constexpr double kMinDifference = 25;
  video::VideoReader reader(room);
  const Image empty = video::ToImage(reader.Next().value(), INT_MAX);
  reader.MoveTo(kWomanStands);
  const Image full = video::ToImage(reader.Next().value(), INT_MAX);
  const cv::Rect place = PixelsOf(kWoman, {full.width, full.height});
  cv::Mat change;
  cv::absdiff(AsMat(full)(place), AsMat(empty)(place), change);
  cv::cvtColor(change, change, cv::COLOR_RGB2GRAY);
  cv::morphologyEx(change > kMinDifference, change, cv::MORPH_CLOSE, cv::Mat::ones(9, 9, CV_8U));
  Figure figure{.colours = AsMat(full)(place).clone()};
  change.convertTo(figure.cover, CV_32F, 1 / 255.0);
  return figure;
}

cv::Rect PlaceOf(const Visit& visit, double progress, cv::Size picture) {
  const double height = visit.height * picture.height;
  const cv::Size size = cv::Size2d(height * kWomanAspect, height);
  const double x = visit.manner == Manner::kAppears
                       ? visit.place.x * (picture.width - size.width)
                       : size.width * (1 - 2 * std::abs(2 * progress - 1));
  return {cv::Point2d(x, visit.place.y * (picture.height - size.height)), size};
}

void Paste(const Figure& figure, const Visit& visit, double progress, cv::Mat& picture) {
  const cv::Rect place = PlaceOf(visit, progress, picture.size());
  cv::Mat colours;
  cv::Mat cover;
  cv::resize(figure.colours, colours, place.size(), 0, 0, cv::INTER_AREA);
  cv::resize(figure.cover * visit.opacity, cover, place.size(), 0, 0, cv::INTER_AREA);
  const cv::Rect shown = place & cv::Rect({}, picture.size());
  if (shown.empty()) return;
  const cv::Rect part = shown - place.tl();
  cv::Mat behind = picture(shown);
  cv::blendLinear(colours(part), behind, cover(part), 1 - cover(part), behind);
}

// Returns the frames of the clip's empty seconds, forwards and then backwards.
std::vector<cv::Mat> Backdrops(const std::filesystem::path& clip, cv::Size size) {
  std::vector<cv::Mat> backdrops;
  video::VideoReader reader(clip);
  for (video::FrameSource source(reader, 10, {.end = 3900ms}); auto frame = source.Next();)
    cv::resize(AsMat(video::ToImage(*frame, INT_MAX)), backdrops.emplace_back(), size, 0, 0,
               cv::INTER_CUBIC);
  const std::vector<cv::Mat> back(backdrops.rbegin(), backdrops.rend());
  backdrops.insert(backdrops.end(), back.begin(), back.end());
  return backdrops;
}

// Returns the visit in a group of frames, or null if the group is empty.
const Visit* VisitIn(int64_t group, std::span<const Visit> visits) {
  group -= kLeadingGroups;
  return group >= 0 && group % 2 == 0 ? &visits[group / 2] : nullptr;
}

void WriteVisitVideo(const Stream& stream, std::span<const Visit> visits,
                     const std::filesystem::path& footage, const std::filesystem::path& video) {
  const Figure figure = CutOut(footage / "room.mp4");
  const std::vector<cv::Mat> backdrops = Backdrops(footage / (stream.clip + ".mp4"), stream.size);
  AtomicFile pending(video);
  const std::string command = fmt::format(
      "ffmpeg -y -v error -f rawvideo -pix_fmt rgb24 -s {}x{} -r {} -i - -pix_fmt yuv420p -preset "
      "veryfast -g {} -sc_threshold 0 {} -f mp4 '{}'",
      stream.size.width, stream.size.height, kVideoRate, stream.group_frames, stream.options,
      pending.path().string());
  FILE* encoder = popen(command.c_str(), "w");  // NOLINT(cert-env33-c,bugprone-command-processor)
  const int64_t frames = (kLeadingGroups + 2 * std::ssize(visits)) * stream.group_frames;
  for (int64_t frame = 0; frame < frames; ++frame) {
    cv::Mat picture = backdrops[frame / 3 % backdrops.size()].clone();
    const double progress = static_cast<double>(frame % stream.group_frames - stream.first_frame) /
                            (stream.last_frame - stream.first_frame);
    const Visit* visit = VisitIn(frame / stream.group_frames, visits);
    if (visit != nullptr && progress >= 0 && progress < 1) Paste(figure, *visit, progress, picture);
    std::fwrite(picture.data, picture.elemSize(), picture.total(), encoder);
  }
  if (pclose(encoder) != 0) throw std::runtime_error("could not encode " + stream.name);
  pending.Commit();
}

struct Outcome {
  int empty_groups = 0;
  int empty_skimmed = 0;
  std::array<int, kOpacities.size()> noticed{};
  int seen = 0;  // The visits that the teacher can see.
  int lost = 0;  // The visits that it can see, but that were skimmed.
};

// Returns whether the teacher finds the subject at the middle of her visit. The box must overlap
// her, since the teacher also mistakes objects in the view for people.
bool TeacherSees(vision::Teacher& teacher, const video::Frame& frame, const Visit& visit) {
  const Image picture = video::ToImage(frame.Decoded(), INT_MAX);
  const cv::Size size(picture.width, picture.height);
  const Box her = ToBox(PlaceOf(visit, 0.5, size), size);
  const std::vector<vision::Label> labels = teacher.labels();
  return std::ranges::any_of(
      teacher.Detect({.picture = &picture}), [&](const vision::Detection& found) {
        return labels[found.label].name == "person" &&
               found.score >= labels[found.label].confidence && Iou(found.box, her) > 0;
      });
}

Outcome Watch(const Stream& stream, std::span<const Visit> visits,
              const std::filesystem::path& video, vision::Teacher& teacher) {
  Outcome outcome;
  video::VideoReader reader(video);
  for (video::FrameSource source(reader, kAnalysedRate, {.end = Time::max()}, true);
       const auto frame = source.Next();) {
    // Only the analysed frame at the middle of the visit is scored.
    const int64_t middle = (stream.first_frame + stream.last_frame) / 2;
    if (frame->number % stream.group_frames != middle) continue;
    const Visit* visit = VisitIn(frame->number / stream.group_frames, visits);
    const int skimmed = frame->skimmed ? 1 : 0;
    if (visit == nullptr) {
      ++outcome.empty_groups;
      outcome.empty_skimmed += skimmed;
      continue;
    }
    outcome.noticed[std::ranges::find(kOpacities, visit->opacity) - kOpacities.begin()] +=
        1 - skimmed;
    if (!TeacherSees(teacher, *frame, *visit)) continue;
    ++outcome.seen;
    outcome.lost += skimmed;
  }
  return outcome;
}

}  // namespace

bool MeasureSkimming(const Setting& setting) {
  const std::unique_ptr<vision::Teacher> teacher =
      vision::LoadTeacher({.name = std::string(vision::kDefaultTeacher)});
  const std::vector<Visit> visits = AllVisits();
  fmt::print(
      "| Stream | Group | Visit | Empty groups skimmed | Visits decoded, of 8 at each opacity | "
      "Seen by the teacher | Of those, skimmed |\n|---|---|---|---|---|---|---|\n");
  int lost = 0;
  for (int number = 0; const Stream& stream : Streams()) {
    const std::filesystem::path video = setting.footage / fmt::format("brief_{}.mp4", number++);
    if (!exists(video)) WriteVisitVideo(stream, visits, setting.footage, video);
    const Outcome outcome = Watch(stream, visits, video, *teacher);
    fmt::print("| {} | {} s | {} s | {} of {} | {} | {} | {} |\n", stream.name,
               stream.group_frames / kVideoRate,
               static_cast<double>(stream.last_frame - stream.first_frame) / kVideoRate,
               outcome.empty_skimmed, outcome.empty_groups, fmt::join(outcome.noticed, ", "),
               outcome.seen, outcome.lost);
    lost += outcome.lost;
  }
  TargetTable targets("Stage", "Footage");
  targets.BeginRows("skimming", "brief visits");
  targets.Check("visits lost", lost, 0, 0);
  return targets.all_met();
}

}  // namespace eyelid::lab
