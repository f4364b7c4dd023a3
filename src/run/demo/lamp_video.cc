#include "run/demo/lamp_video.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "addons/lamps/packet.h"
#include "base/files.h"
#include "base/json.h"
#include "base/opencv_view.h"
#include "base/random.h"
#include "video/media/video_writer.h"

namespace eyelid::run {
namespace {

// Each lamp has a lane of its own above this row, and the decoys stand below it.
constexpr int kLanesBottomPx = 570;
constexpr int kLaneMarginPx = 20;
constexpr double kFrontalGrowth = 1.4;
constexpr double kMaxClockError = 0.01;
constexpr int kRandomMessageBytes = 12;
// A lamp's grey levels when on and off, and the gamma that relates levels to linear light.
constexpr double kLampOn = 220;
constexpr double kLampOff = 8;
constexpr double kVideoGamma = 2.2;

void RequireWithin(const char* name, double value, double min_value, double max_value) {
  if (!(value >= min_value && value <= max_value)) {
    throw std::invalid_argument(
        fmt::format("{} is {}; it must be from {} to {}", name, value, min_value, max_value));
  }
}

std::string RandomText(Random& random) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  std::string text(kRandomMessageBytes, ' ');
  for (char& letter : text) letter = random.Pick(kLetters);
  return text;
}

// Returns the chips for four repetitions of a message, after which its sequence numbers repeat too.
addons::Chips ChipCycleOf(const std::string& message) {
  const std::string frame = addons::FrameMessage(message);
  addons::Chips cycle;
  for (size_t i = 0; i < addons::kSequenceNumbers * frame.size(); ++i) {
    const addons::Chips chips =
        addons::ChipsOf({.sequence = static_cast<int>(i % addons::kSequenceNumbers),
                         .byte = static_cast<uint8_t>(frame[i % frame.size()])});
    for (int copy = 0; copy < addons::kCopiesOfPacket; ++copy)
      cycle.insert(cycle.end(), chips.begin(), chips.end());
  }
  return cycle;
}

}  // namespace

const std::map<std::string, LampPath>& LampPaths() {
  static const std::map<std::string, LampPath> paths = {{"lateral", LampPath::kLateral},
                                                        {"diagonal", LampPath::kDiagonal},
                                                        {"frontal", LampPath::kFrontal}};
  return paths;
}

void LampVideoOptions::Validate() const {
  RequireWithin("--lamps", lamps, static_cast<double>(messages.size() + tones_hz.size()), 8);
  const int room =
      std::min(LampVideo::kSize.width / std::max(lamps, 1), kLanesBottomPx) - 2 * kLaneMarginPx;
  const bool grows = path ? path == LampPath::kFrontal : lamps > 2;
  RequireWithin("--size", size_px, 8, std::floor(room / (grows ? kFrontalGrowth : 1)));
  RequireWithin("--seconds", seconds, 0.1, 3600);
  RequireWithin("--frame-rate", frame_rate, 1, 240);
  // The shutter must get to the bottom before the next frame.
  RequireWithin("--row-rate", row_rate, frame_rate * LampVideo::kSize.height, 1e6);
  RequireWithin("--exposure", exposure_us, 1, std::floor(1e6 / frame_rate));
  RequireWithin("--noise", noise, 0, 100);
  for (const double hz : tones_hz) RequireWithin("--tone", hz, 100, 20'000);
  std::ranges::for_each(messages, addons::FrameMessage);
}

LampVideo::LampVideo(LampVideoOptions options) : options_(std::move(options)) {
  options_.Validate();
  Random random(options_.seed);
  for (size_t lamp = 0; std::cmp_less(lamp, options_.lamps); ++lamp) {
    Sender sender{.path = options_.path.value_or(static_cast<LampPath>(lamp % LampPaths().size())),
                  .head_start_s = random.Uniform(0, 10),
                  .clock_rate = 1 + kMaxClockError * random.Uniform(-1, 1)};
    const size_t tone = lamp - options_.messages.size();
    if (lamp < options_.messages.size()) {
      sender.message = options_.messages[lamp];
    } else if (tone < options_.tones_hz.size()) {
      sender.hz = options_.tones_hz[tone];
    } else {
      sender.message = RandomText(random);
    }
    chips_.push_back(sender.hz > 0 ? addons::Chips{1, 0} : ChipCycleOf(sender.message));
    senders_.push_back(std::move(sender));
  }
  DrawBackground();
}

void LampVideo::DrawBackground() {
  constexpr int kClutterCount = 40;
  constexpr int kGrillePeriodPx = 14;
  Random random(options_.seed, 1);
  background_.Resize(kSize.width, kSize.height);
  cv::Mat room = AsMat(background_);
  room = kLampOff;
  for (int item = 0; item < kClutterCount; ++item) {
    const cv::Rect rect{random.Integer(0, kSize.width), random.Integer(0, kSize.height),
                        random.Integer(20, 240), random.Integer(20, 240)};
    cv::rectangle(room, rect, random.Integer(2, 40), cv::FILLED);
  }
  if (options_.decoys) {
    cv::circle(room, {300, 650}, 50, kLampOn, cv::FILLED, cv::LINE_AA);
    cv::rectangle(room, cv::Rect(850, 598, 160, 8 * kGrillePeriodPx), kLampOff, cv::FILLED);
    for (int bar = 0; bar < 8; ++bar)
      cv::rectangle(room, cv::Rect(850, 598 + bar * kGrillePeriodPx, 160, kGrillePeriodPx / 2),
                    kLampOn, cv::FILLED);
  }
  noise_.resize(2 * background_.levels.size());
  cv::RNG(random.Next()).fill(noise_, cv::RNG::NORMAL, 0, options_.noise);
}

int64_t LampVideo::frame_count() const {
  return std::max<int64_t>(1, std::llround(options_.seconds * options_.frame_rate));
}

Time LampVideo::TimeOf(int64_t frame) const {
  return FromSeconds(static_cast<double>(frame) / options_.frame_rate);
}

Box LampVideo::PlaceOf(size_t lamp, int64_t frame) const {
  const double along =
      std::abs(std::remainder(Seconds(TimeOf(frame)) / options_.seconds_each_way, 2));
  const double lane = static_cast<double>(kSize.width) / options_.lamps;
  const LampPath path = senders_[lamp].path;
  // At a constant speed toward the camera, the inverse of the lamp's size changes linearly.
  const double size =
      options_.size_px / (path == LampPath::kFrontal ? std::lerp(1, 1 / kFrontalGrowth, along) : 1);
  const double room = path == LampPath::kDiagonal ? std::min<double>(lane, kLanesBottomPx) : lane;
  const double shift =
      path == LampPath::kFrontal ? 0 : (along - 0.5) * (room - 2 * kLaneMarginPx - size);
  const double x = (static_cast<double>(lamp) + 0.5) * lane + shift;
  const double y = kLanesBottomPx / 2.0 + (path == LampPath::kDiagonal ? shift : 0);
  return ToBox(cv::Rect2d(x - size / 2, y - size / 2, size, size),
               cv::Size(kSize.width, kSize.height));
}

double LampVideo::DutyCycle(size_t lamp, int64_t frame, int row) const {
  const Sender& sender = senders_[lamp];
  const double rate = sender.clock_rate * (sender.hz > 0 ? 2 * sender.hz : addons::kChipsPerSecond);
  const double start =
      rate * (sender.head_start_s + Seconds(TimeOf(frame)) + row / options_.row_rate);
  const double end = start + rate * options_.exposure_us / 1e6;
  double lit = 0;
  for (auto chip = static_cast<size_t>(start); static_cast<double>(chip) < end; ++chip) {
    const auto from = static_cast<double>(chip);
    lit += chips_[lamp][chip % chips_[lamp].size()] *
           (std::min(end, from + 1) - std::max(start, from));
  }
  return lit / (end - start);
}

Plane LampVideo::Render(int64_t frame) const {
  Plane picture = background_;
  for (size_t lamp = 0; lamp < senders_.size(); ++lamp) {
    const cv::Rect2f disc = ToRect(PlaceOf(lamp, frame), AsMat(picture).size());
    const double radius = disc.width / 2;
    for (int y = cvRound(disc.y); y < cvRound(disc.br().y); ++y) {
      const double half =
          std::sqrt(std::max(0.0, radius * radius - std::pow(y + 0.5 - disc.y - radius, 2)));
      const double light = std::lerp(std::pow(kLampOff, kVideoGamma),
                                     std::pow(kLampOn, kVideoGamma), DutyCycle(lamp, frame, y));
      std::fill(picture.Row(y) + cvRound(disc.x + radius - half),
                picture.Row(y) + cvRound(disc.x + radius + half),
                cv::saturate_cast<uint8_t>(std::pow(light, 1 / kVideoGamma)));
    }
  }
  const int16_t* noise =
      noise_.data() + Random(options_.seed, 2 + frame).Next() % picture.levels.size();
  cv::add(AsMat(picture), cv::Mat(kSize.height, kSize.width, CV_16S, const_cast<int16_t*>(noise)),
          AsMat(picture), cv::noArray(), CV_8U);
  return picture;
}

std::string LampVideo::TruthJson() const {
  Json lamps = Json::array();
  for (const Sender& sender : senders_) {
    const cv::Rect start = PixelsOf(PlaceOf(lamps.size(), 0), {kSize.width, kSize.height});
    const auto path = std::ranges::find_if(
        LampPaths(), [&](const auto& named) { return named.second == sender.path; });
    lamps.push_back(
        {{"path", path->first},
         {"bbox", {start.x, start.y, start.width, start.height}},
         {"hz", sender.hz > 0 ? Json(std::lround(sender.hz * sender.clock_rate)) : Json()},
         {"message", sender.hz > 0 ? Json() : Json(sender.message)}});
  }
  return DumpJson({{"row_rate", options_.row_rate}, {"lamps", lamps}}, 2) + '\n';
}

void LampVideo::WriteVideo(const std::filesystem::path& path) const {
  AtomicFile file(path);
  video::VideoWriter writer(file.path(), kSize, options_.frame_rate);
  const Image image(kSize.width, kSize.height);
  for (int64_t frame = 0; frame < frame_count(); ++frame) {
    cv::cvtColor(AsMat(Render(frame)), AsMat(image), cv::COLOR_GRAY2RGB);
    writer.Write(image, TimeOf(frame));
  }
  writer.Finish();
  file.Commit();
}

}  // namespace eyelid::run
