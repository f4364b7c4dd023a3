#include "addons/lamps/lamp_text.h"

#include <fmt/ranges.h>

#include <array>

#include "addons/lamps/packet.h"

namespace eyelid::addons {
namespace {

// These names are in the order of ReadProblem.
constexpr std::array kProblemNames = {
    "", "steady", "scenery", "too_small", "exposure_too_long", "unknown_code"};

Json PixelsJson(const Box& box, video::Size size) {
  const auto across = [&](float share) {
    return std::lround(share * static_cast<float>(size.width));
  };
  const auto down = [&](float share) {
    return std::lround(share * static_cast<float>(size.height));
  };
  return {across(box.x), down(box.y), across(box.width), down(box.height)};
}

}  // namespace

std::string CaptionOf(const Lamp& lamp, const LightOptions& options) {
  // The message is escaped, so that a lamp cannot add lines of its own to a log.
  if (!lamp.messages.empty()) return fmt::format("{:?}", lamp.messages.back());
  if (lamp.period_rows) {
    return options.row_rate ? fmt::format("{:.0f} Hz", *options.row_rate / *lamp.period_rows)
                            : fmt::format("a period of {:.1f} rows", *lamp.period_rows);
  }
  if (lamp.bytes_received > 0) return "packets, but no whole message";
  std::string name = kProblemNames.at(static_cast<size_t>(lamp.problem));
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string AdviceOn(const Lamp& lamp, const LightOptions& options) {
  constexpr double kGoodPacketsTall = 1.4;
  constexpr double kGoodToneSeconds = 2e-3;  // This is four periods of a 2 kHz tone.
  switch (lamp.problem) {
    case ReadProblem::kNone:
      break;
    case ReadProblem::kSteady:
      return "It has no stripes: it is steady, or the exposure is too long to show them.";
    case ReadProblem::kScenery:
      return "Its stripes do not move: it is scenery, or its tone is a multiple of the frame rate.";
    case ReadProblem::kTooSmall:
      return fmt::format(
          "It shows no clear tone, and is too small: it spans {} rows, where the lowest tones need "
          "{:.0f} and packets {:.0f}. "
          "Move closer, or defocus.",
          lamp.rows, kGoodToneSeconds * options.RowRate(),
          kGoodPacketsTall * kChipsInPacket / kChipsPerSecond * options.RowRate());
    case ReadProblem::kLongExposure:
      return "Its stripes are blurred or washed out: the exposure is too long. Set it to 1/10000 "
             "s, or less if the lamp still clips.";
    case ReadProblem::kUnknownCode:
      return "Its stripes are neither a tone nor packets in Eyelid's format.";
  }
  return "";
}

Json LampJson(const Lamp& lamp, const LightOptions& options, video::Size size) {
  Json json = {{"id", lamp.id}, {"bbox", PixelsJson(lamp.box(), size)}};
  if (lamp.IsSource()) {
    json.update({{"hz", nullptr}, {"message", nullptr}, {"confirmed", lamp.confirmed}});
    if (lamp.period_rows) json["period_rows"] = Rounded(*lamp.period_rows, 2);
    if (lamp.period_rows && options.row_rate)
      json["hz"] = std::lround(*options.row_rate / *lamp.period_rows);
  }
  if (!lamp.messages.empty()) {
    const std::vector<uint8_t> bytes(lamp.messages.back().begin(), lamp.messages.back().end());
    json.update({{"message", lamp.messages.back()},
                 {"message_hex", fmt::format("{:02x}", fmt::join(bytes, ""))},
                 {"messages", lamp.messages}});
  }
  if (lamp.bytes_received > 0)
    json.update({{"bytes", lamp.bytes}, {"frames_decoded", lamp.frames_decoded}});
  if (lamp.problem != ReadProblem::kNone) {
    json.update({{"problem", kProblemNames.at(static_cast<size_t>(lamp.problem))},
                 {"advice", AdviceOn(lamp, options)}});
  }
  return json;
}

Json HistoryJson(const Lamp& lamp, video::Size size, Time origin) {
  Json json = {{"frames", lamp.frames},
               {"first_s", RoundedSeconds(lamp.path.front().time - origin)},
               {"last_s", RoundedSeconds(lamp.path.back().time - origin)}};
  for (const vision::Waypoint& waypoint : lamp.path) {
    Json& point = json["path"].emplace_back(PixelsJson(waypoint.box, size));
    point.insert(point.begin(), RoundedSeconds(waypoint.time - origin));
  }
  return json;
}

}  // namespace eyelid::addons
