#include "addons/wake/frigate.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/url.h"

namespace eyelid::addons {
namespace {

constexpr double kMaxStartUpS = 120;
// Frigate's own review of an object goes on a little after its count has fallen.
constexpr Time kHoldAfterVisit = 5s;
// After this many unanswered requests, the user is told why the camera stays on.
constexpr int kRequestsBeforeNotice = 3;

std::string RootOf(const FrigateOptions& options) {
  return fmt::format("{}/{}/", options.prefix, options.camera);
}

transport::Message SwitchCommand(const FrigateOptions& options, bool on) {
  return {.topic = RootOf(options) + options.toggle + "/set", .payload = on ? "ON" : "OFF"};
}

}  // namespace

void FrigateOptions::Validate() const {
  ValidateName(camera, "the camera's name");
  const std::string root = RootOf(*this);
  if (prefix.empty() || camera.find('/') != std::string::npos || !transport::IsTopicFilter(root) ||
      root.find_first_of("+#") != std::string::npos) {
    throw std::invalid_argument(fmt::format("{:?} cannot be the start of Frigate's topics", root));
  }
  if (!(start_up_s >= 0 && start_up_s <= kMaxStartUpS)) {
    throw std::invalid_argument(
        fmt::format("--start-up is {}; it must be from 0 to {}", start_up_s, kMaxStartUpS));
  }
  if (!wake.Sleeps()) throw std::invalid_argument("give a --wake-tag or a --wake-trigger");
  if (!wake.power_on.empty())
    throw std::invalid_argument("power commands are for Eyelid's own cameras, not for Frigate's");
  wake.Validate();
}

transport::ClientOptions FrigateSwitch::ClientOptionsFor(const FrigateOptions& options) {
  const std::string root = RootOf(options);
  std::vector<std::string> filters = WakeController::SubscriptionsOf(options.wake);
  filters.insert(filters.end(),
                 {options.prefix + "/available", options.prefix + "/camera_activity", root + "+",
                  root + "+/active", root + options.toggle + "/state", root + "status/detect"});
  return {.client = fmt::format("eyelid.wake.{}.{}", IdFromName(options.prefix),
                                IdFromName(options.camera)),
          .subscriptions = filters,
          .will = SwitchCommand(options, true)};
}

FrigateSwitch::FrigateSwitch(FrigateOptions options, const std::filesystem::path& data_dir,
                             WakeController::Inputs inputs, const Clock& clock, const Log& log)
    : options_(std::move(options)),
      root_(RootOf(options_)),
      bus_(*inputs.broker),
      clock_(clock),
      log_(log),
      controller_(root_.substr(0, root_.size() - 1), options_.wake, data_dir, inputs, clock, log),
      counts_(options_.find) {}

void FrigateSwitch::ResetCounts() {
  counts_.Reset();
  request_timer_.Expire();
  unanswered_requests_ = 0;
}

void FrigateSwitch::RequestCounts(Time now) {
  if (counts_.Known() || !frigate_up_ || !request_timer_.Due(now)) return;
  // Frigate answers on camera_activity, whatever the payload.
  bus_.Publish({.topic = options_.prefix + "/onConnect", .payload = "eyelid"});
  if (unanswered_requests_++ == kRequestsBeforeNotice) {
    log_(
        fmt::format("{}: it stays on until Frigate says what is in view. Check the camera's name, "
                    "and that the broker lets {}/onConnect through.",
                    options_.camera, options_.prefix));
  }
}

void FrigateSwitch::OnMessage(const transport::Message& message) {
  if (message.topic == options_.prefix + "/available") {
    frigate_up_ = message.payload == transport::kOnlinePayload;
    // Frigate may have restarted or missed a command, and this client may have missed a count.
    ResetCounts();
    on_since_.reset();
    commanded_.reset();
  } else if (message.topic == options_.prefix + "/camera_activity") {
    counts_.ReadActivity(options_.camera, message.payload);
  } else if (message.topic == root_ + options_.toggle + "/state") {
    reported_ = message.payload == "ON";
    // Someone else has switched the camera off in mid-visit, and the counts may or may not fall.
    if (!*reported_ && counts_.AnyPresent()) ResetCounts();
  } else if (message.topic == root_ + "status/detect") {
    stream_up_ = message.payload == transport::kOnlinePayload;
  } else if (message.topic.starts_with(root_)) {
    counts_.ReadCount(message.topic.substr(root_.size()), message.payload);
  }
  if (counts_.AnyPresent()) last_present_ = clock_.Now();
}

pipeline::PresenceState FrigateSwitch::Presence(Time now) {
  const bool present = counts_.AnyPresent();
  if (present) last_present_ = now;
  const bool recently_present =
      last_present_ && std::chrono::abs(now - *last_present_) < kHoldAfterVisit;
  const bool may_be_present = recently_present || !counts_.Known();
  if (!(controller_.awake() && session_ != 0 && frigate_up_ && reported_.value_or(true))) {
    on_since_.reset();
    return {.busy = may_be_present};
  }
  const Time on_for = now - on_since_.emplace(std::min(now, on_since_.value_or(now)));
  const Time start_up = FromSeconds(options_.start_up_s);
  if (!present && !counts_.Known()) return {.busy = true, .overdue = on_for > start_up};
  if (!recently_present && (on_for < start_up || !stream_up_)) return {};
  return {.in_view = present, .busy = recently_present || on_for < start_up + vision::kVisitGap};
}

void FrigateSwitch::Poll() {
  const Time now = clock_.Now();
  if (const int64_t session = bus_.session(); std::exchange(session_, session) != session) {
    commanded_.reset();
    ResetCounts();  // A count is sent only once, so a change may have been lost.
  }
  controller_.Poll([this](const transport::Message& message) { OnMessage(message); });
  const bool was_on = controller_.awake();
  controller_.Decide(Presence(now));
  const bool on = controller_.awake();
  if (on != was_on)
    log_(
        fmt::format("{}: {}. {}", options_.camera, on ? "on" : "off", controller_.Report().reason));
  if (session_ == 0) return;
  RequestCounts(now);
  if (std::exchange(commanded_, on) != on || (reported_ == !on && resend_timer_.Due(now))) {
    bus_.Publish(SwitchCommand(options_, on));
    resend_timer_.Restart(now);
  }
}

std::string FrigateSwitch::Summary() const {
  const WakeReport report = controller_.Report();
  return fmt::format(
      "{} was off for {} and on for {}. Wakes: {}, of which {} were uncalled for, and {} of those "
      "found a subject. Readings: {} taken; {} ignored.",
      options_.camera, FormatOffset(report.asleep), FormatOffset(report.awake), report.wakes,
      report.exploratory_wakes, report.exploratory_finds, report.readings.taken,
      report.readings.DescribeIgnored());
}

}  // namespace eyelid::addons
